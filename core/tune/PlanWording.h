#pragma once

#include "core/tune/Tune.h"

// A plan in words, the same in the terminal, the window and the report. Where `trial` is null the
// search is still under way, and the outlook alone answers.

namespace ratescope {

struct PlanLine {
    std::string label;
    std::string text;
    /// Something stands in the job's way.
    bool warns = false;
};

/// "Done in 41 min 40 s"
std::string planHeadline(const Outlook& outlook, const Trial* trial);

/// The limit that binds, the calls at once and what a higher limit would gain; then whichever apply
/// of its range, quotas, raised bounds, what was tested and what is assumed.
std::vector<PlanLine> planLines(const Profile& profile, const Outlook& outlook, const Trial* trial);

/// The finish time if the limit that binds were twice as high.
Duration finishIfDoubled(const Outlook& outlook, const Trial* trial);
/// How many times as long the job runs as its least tested limit was tested. Nothing if none was.
std::optional<double> timesBeyondTested(const Outlook& outlook, const Trial* trial);
/// Whether it is a quota that renews slowly, and the job needs more than it holds.
bool overrunsQuota(const LimitUse& use);

/// "pacing by the known limits, with no refusals and no lost calls"
std::string describeTrial(const Trial& trial);
/// Why the first trial was chosen, or why the goal cannot be met.
std::string tuningVerdict(const Tuning& tuning);
/// A row for each trial, with the profile's own policy marked.
std::vector<Standing> standingsOf(const Tuning& tuning, const Policy& current);

/// "10 requests a second and 100 requests a minute for search"
std::string listedLimits(const Limits& limits, std::string_view conjunction);

} // namespace ratescope
