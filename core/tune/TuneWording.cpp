#include "core/base/Units.h"
#include "core/tune/Candidates.h"
#include "core/tune/Tune.h"

#include <fmt/format.h>

namespace ratescope {

std::string tuningVerdict(const Tuning& tuning)
{
    const auto& best = tuning.trials.front();
    const auto value = [&](Measure measure) {
        return describeValue(measure, best.score[measure].mean);
    };
    const auto choice = fmt::format("{}. It finishes in {}; refusals {}, lost calls {}.",
                                    describePolicy(best.policy), value(Measure::Finish),
                                    value(Measure::Refusals), value(Measure::Lost));
    const auto deadline = describeDuration(tuning.goal.deadline);
    switch (tuning.prospect) {
    case Prospect::Impossible:
        return fmt::format("The deadline of {} cannot be met: under this limit and traffic no "
                           "client can finish in less than {}. Closest: {}",
                           deadline, describeDuration(tuning.bestPossible), choice);
    case Prospect::Missed:
        return fmt::format("The deadline of {} cannot be met by any policy tried. Closest: {}",
                           deadline, choice);
    case Prospect::AtRisk:
        return fmt::format(
            "The deadline of {} is at risk: the slowest run took {}. Closest: {}", deadline,
            describeValue(Measure::Finish, best.score[Measure::Finish].high), choice);
    case Prospect::LosesCalls: return "Every policy tried loses calls. Fewest lost: " + choice;
    case Prospect::Met: break;
    }
    if (tuning.goal.aim == Aim::Deadline)
        return fmt::format("Done within {} with the fewest refusals: {}", deadline, choice);
    return (tuning.goal.aim == Aim::Soonest ? "Soonest: " : "Fewest refusals: ") + choice;
}

} // namespace ratescope
