#pragma once

#include "core/attempts/RunEvent.h"
#include "core/base/Json.h"
#include "core/probe/NumberWords.h"
#include "core/probe/ProbeResult.h"

namespace ratescope {

/// The answer, in a sentence or two.
std::string headlineOf(const ProbeResult& result);

/// What else there is to know, a sentence or two each. The last says how far the evidence reaches.
std::vector<std::string> detailsOf(const ProbeResult& result);

/// "100 requests a minute: longer. It refused after…"
std::string describeCheck(const LimitCheck& check);

/// What a probe that is under way is doing: "finding which requests share a limit".
std::string activityOf(const ProbeResult& result);
/// One line on a probe that is under way.
std::string describeProgress(const ProbeResult& result);

/// "2,000 requests, 100 refusals, 200/s and 10 min"
std::string describeBudgets(const ProbeSettings& settings);
/// "90,000 tokens, and three times the advertised capacity of any other cost"
std::string describeCostBudget(const ProbeSettings& settings);

/// The answer as a recording keeps it.
RunEvent::ProbeEnd endEventOf(const ProbeResult& result);

Json jsonOf(const ProbeResult& result);

} // namespace ratescope
