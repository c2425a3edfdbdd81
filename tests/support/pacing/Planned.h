#pragma once

#include "core/tune/PlanWording.h"
#include "tests/support/pacing/Simulated.h"

namespace ratescope::test {

inline Outlook outlookFor(const Profile& profile, AtOnce atOnce = AtOnce::RaiseIfNeeded)
{
    return outlookOf(profile, atOnce, 1, neverStop).value_or(Outlook());
}

inline Tuning tuned(const Profile& profile, Goal goal = {}, TaskRunner runner = runInTurn)
{
    return tune(profile, outlookFor(profile), goal, 1, neverStop, runner).value_or(Tuning());
}

inline Profile planned(const Profile& profile, const Tuning& tuning)
{
    return plannedProfile(profile, tuning.outlook, tuning.trials.front().policy);
}

/// Empty if the plan has no such line.
inline std::string planLine(const Profile& profile, const Tuning& tuning, std::string_view label)
{
    const auto lines =
        planLines(profile, tuning.outlook, tuning.trials.empty() ? nullptr : tuning.trials.data());
    const auto found = std::ranges::find(lines, label, &PlanLine::label);
    return found == lines.end() ? "" : found->text;
}

} // namespace ratescope::test
