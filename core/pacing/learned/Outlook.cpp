#include "core/pacing/learned/Outlook.h"

namespace ratescope::learned {
namespace {

/// A wait is stretched by up to this factor to reach a likelier moment.
constexpr double longestStretch = 1.3;
/// The more, the less an early moment is preferred to a likelier late one.
constexpr double patience = 0.6;
constexpr double mostAddedCost = 5;
/// If refusals lock out, a request takes no more risk than this, and cuts a wait that is nearly
/// sure to do to no less than this share.
constexpr double riskOfLockOut = 0.3;
constexpr double nearlySure = 0.15;
constexpr double shortestCut = 0.45;

/// In seconds of the whole limit.
double wasteUntil(Instant at, const Opening& opening)
{
    const double open = toSeconds(at - opening.at);
    const double filling = toSeconds(opening.fullAt - opening.at);
    if (filling <= 0)
        return open;
    const double part = std::min(open, filling);
    const double growth = opening.jumps ? 0 : (1 - opening.share) * part / filling / 2;
    return (opening.share + growth) * part + open - part;
}

} // namespace

void Outlook::add(Opening opening)
{
    opening.at = std::max(opening.at, from_);
    openings_.insert(std::ranges::upper_bound(openings_, opening.at, {}, &Opening::at), opening);
}

double Outlook::riskAt(Instant at) const
{
    double risk = 0;
    for (const auto& opening : openings_)
        risk += opening.at > at ? opening.weight : 0;
    return risk;
}

Instant Outlook::whenRiskFallsTo(double risk) const
{
    for (auto opening = openings_.rbegin(); opening != openings_.rend(); ++opening) {
        if ((risk -= opening->weight) < 0)
            return opening->at;
    }
    return from_;
}

double Outlook::wasteAt(Instant at) const
{
    double waste = 0;
    for (const auto& opening : openings_) {
        if (opening.at >= at)
            break;
        waste += opening.weight * wasteUntil(at, opening);
    }
    return waste;
}

double Outlook::costAt(Instant at, double price) const
{
    double cost = 0;
    for (auto opening = openings_.rbegin(); opening != openings_.rend() && opening->at > at;
         ++opening)
        cost += opening->weight * (price + opening->penalty);
    return cost;
}

/// Without credit, so that every wait pays for itself.
Instant Outlook::whenAffordable(const Terms& terms) const
{
    const auto surplusAt = [&](Instant at) {
        return terms.foresight * wasteAt(at) + harmlessRisk * terms.price - costAt(at, terms.price);
    };
    const auto first = std::ranges::partition_point(
        openings_, [&](const Opening& opening) { return surplusAt(opening.at) < 0; });
    if (first == openings_.begin())
        return first->at;
    // Between two openings the cost stands still while the waste grows.
    const auto before = std::prev(first)->at;
    const double lacking = -surplusAt(before);
    const double gained = terms.foresight * (wasteAt(first->at) - wasteAt(before));
    return gained > lacking ? before + scaled(first->at - before, lacking / gained) : first->at;
}

/// Round windows make the risk fall in steps, and a request is best sent just after a large one.
Instant Outlook::likeliestNear(Instant at, const Terms& terms) const
{
    const auto origin = openings_.front().at;
    const auto wait = at - origin + 1us;
    const auto latest = origin + scaled(wait, longestStretch);
    // Going sooner must not add more cost than the time that it may save.
    const double dearest = costAt(at, terms.price) + mostAddedCost * terms.foresight * wasteAt(at);
    double cost = costAt(from_ - 1us, terms.price);
    auto best = at;
    double gained = 0;
    double bestYield = 0;
    for (const auto& opening : openings_) {
        if (opening.at > latest)
            break;
        // Room that keeps is no reason to choose this very moment.
        const double urgency = wasteUntil(opening.at + wait, opening) / toSeconds(wait);
        gained += opening.weight * (terms.price * urgency + opening.penalty);
        const double yield = gained / (toSeconds(opening.at - origin) + patience * toSeconds(wait));
        cost -= opening.weight * (terms.price + opening.penalty);
        if (yield > bestYield && cost <= dearest + harmlessRisk * terms.price) {
            bestYield = yield;
            best = opening.at;
        }
    }
    return best;
}

/// The one that is expected to save most time for its cost.
Instant Outlook::bestGambleBefore(Instant at, const Terms& terms) const
{
    auto best = at;
    double chance = 0;
    double bestSaving = 0;
    double cost = costAt(from_ - 1us, terms.price);
    for (const auto& opening : openings_) {
        if (opening.at >= at)
            break;
        chance += opening.weight;
        cost -= opening.weight * (terms.price + opening.penalty);
        const double saving = chance * toSeconds(at - opening.at) / (cost + terms.price);
        if (saving > bestSaving) {
            bestSaving = saving;
            best = opening.at;
        }
    }
    return best;
}

Departure Outlook::departure(const Terms& terms) const
{
    if (openings_.front().at == openings_.back().at)
        return {openings_.front().at, terms.credit};
    const auto creditAfter = [&](Instant at) {
        return terms.credit + terms.foresight * wasteAt(at) - costAt(at, terms.price);
    };
    const auto usual = likeliestNear(whenAffordable(terms), terms);
    const auto cautious = whenLockOutIsUnlikely();
    const auto gamble = std::max(bestGambleBefore(usual, terms), cautious);
    const auto at = std::max(creditAfter(gamble) >= 0 ? gamble : usual, cautious);
    // No more is saved up than one refusal costs.
    return {at, std::clamp(creditAfter(at), 0.0, costAt(from_ - 1us, terms.price)), riskAt(at)};
}

/// There are few tries where each failure is a lock-out, so they go from the safe side.
Instant Outlook::whenLockOutIsUnlikely() const
{
    double total = 0;
    for (const auto& opening : openings_)
        total += opening.penalty > 0 ? opening.weight : 0;
    if (total < possibleLockOut)
        return from_;
    const auto halfway = from_ + scaled(whenRiskFallsTo(nearlySure) - from_, shortestCut);
    double risk = total;
    for (const auto& opening : openings_) {
        risk -= opening.penalty > 0 ? opening.weight : 0;
        if (risk <= riskOfLockOut * total && opening.at >= halfway)
            return opening.at;
    }
    return from_;
}

} // namespace ratescope::learned
