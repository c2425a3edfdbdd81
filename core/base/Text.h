#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ratescope {

std::string_view trimmed(std::string_view text);
std::string lowered(std::string_view text);
std::string uppered(std::string_view text);
std::string capitalised(std::string text);
bool equalsIgnoringCase(std::string_view a, std::string_view b);
bool containsIgnoringCase(std::string_view text, std::string_view part);

/// The trimmed, non-empty pieces between any of `separators`. Double quotes protect a separator.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// "name=value" as its two trimmed halves. The second is empty when there is no separator.
std::pair<std::string_view, std::string_view> splitOnce(std::string_view text, char separator);

/// Folds the ways people type one keyword: "Token_Bucket " gives "token-bucket".
std::string keyword(std::string_view text);

/// "a, b or c"
std::string alternatives(std::span<const std::string_view> names);

/// 12345 gives "12,345".
std::string grouped(std::uint64_t number);

/// "1 call", "12,345 calls"
std::string counted(std::uint64_t number, std::string_view noun);

/// Replaces control characters, so that foreign text cannot steer a terminal or forge a log line.
std::string printable(std::string_view text);

} // namespace ratescope
