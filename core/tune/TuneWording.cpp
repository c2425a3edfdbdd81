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
    if (tuning.goal.aim == Aim::FewestRefusals)
        return "Fewest refusals: " + choice;
    const bool beaten = std::ranges::any_of(tuning.trials, [&](const Trial& other) {
        return !other.score.losesCalls() &&
               other.score[Measure::Finish].mean < 0.999 * best.score[Measure::Finish].mean;
    });
    return "Soonest: " + choice +
           (beaten ? " Some are up to 1% sooner, but are refused more often." : "");
}

std::string confirmationVerdict(const Score& predicted, const Score& measured)
{
    std::vector<std::string> misses;
    // A refusal or two more, or a tenth, is within what chance does to a short run.
    for (const auto& [measure, leeway] :
         {std::pair{Measure::Finish, 0.2}, {Measure::Refusals, 2.0}, {Measure::Lost, 0.0}}) {
        const double value = measured[measure].mean;
        if (value > 1.1 * predicted[measure].high + leeway ||
            value < 0.9 * predicted[measure].low - leeway)
            misses.push_back(fmt::format("{} {}, not {}", lowered(titleOf(measure)),
                                         describeValue(measure, value),
                                         describeValue(measure, predicted[measure].mean)));
    }
    return misses.empty() ? "The live run went as predicted."
                          : fmt::format("The live run differs from the prediction: {}.",
                                        fmt::join(misses, "; "));
}

} // namespace ratescope
