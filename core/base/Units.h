#pragma once

#include "core/base/Time.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace ratescope {

// The read… functions take what a server wrote and return nothing for anything else.

/// Digits with an optional fraction; no sign, exponent or hex.
std::optional<double> readDecimal(std::string_view text);
/// One or more amounts with units: "500ms", "6m0s", "1.5 seconds".
std::optional<Duration> readDuration(std::string_view text);

// The parse… functions take what a person typed and throw an InputError that says what is wrong.

double parseNumber(std::string_view text);
std::uint64_t parseCount(std::string_view text);
Duration parseDuration(std::string_view text);
/// "50/s", "30 per minute", "1/5s", "20rps"
Rate parseRate(std::string_view text);
/// "5%" or "0.05"
double parseShare(std::string_view text);
bool parseSwitch(std::string_view text);

// The format… functions are exact: parsing the text gives the value back.

std::string formatNumber(double number);
std::string formatDuration(Duration duration);
std::string formatRate(Rate rate);
std::string formatShare(double share);

// The describe… functions round to about three digits, for people.

std::string describeNumber(double number);
std::string describeDuration(Duration duration);
std::string describeRate(Rate rate);
std::string describeShare(double share);

} // namespace ratescope
