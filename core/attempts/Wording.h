#pragma once

#include "core/attempts/Attempt.h"
#include "core/attempts/RunEvent.h"
#include "core/attempts/RunNames.h"

#include <string>

// Where the values of attempts and events become words.

namespace ratescope {

/// "429", "timeout" or "200, body cut short"
std::string describeResult(const Attempt& attempt);

/// The same with its limit, where that is known: "429, refused by per-minute".
std::string describeResult(const Attempt& attempt, const RunNames& names);

/// "call 7", or in a job of several requests "call 7 (search)"
std::string describeCall(const Attempt& attempt, const RunNames& names);

/// "1,200 tokens, 0.5 points"
std::string describeCosts(const Amounts& costs);

/// A few words for a table: "wait 1.2 s (hint)".
std::string describeNext(const Attempt& attempt);

/// What was decided and why, as a sentence.
std::string explainDecision(const Attempt& attempt);

/// Whether its call goes on, has failed, or may yet do either.
bool isWorthLogging(const Attempt& attempt);

/// "Call 7, attempt 2: 429. Waits 1.2 s, …"
std::string explainAttempt(const Attempt& attempt, const RunNames& names);

/// "call 7 attempt 2: 429. Waits 1.2 s, …"
std::string logLine(const Attempt& attempt, const RunNames& names = {});

/// "breaker open", or for a point of a series the name of the series.
std::string describeEvent(const RunEvent& event);

} // namespace ratescope
