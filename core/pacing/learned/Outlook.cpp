#include "core/pacing/learned/Outlook.h"

#include <boost/range/adaptor/reversed.hpp>

#include <limits>
#include <span>

namespace ratescope::learned {
namespace {

/// A further try is considered only where it has at least this chance more than the one before.
constexpr double leastChanceGained = 0.01;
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
    for (const auto& opening : boost::adaptors::reverse(openings_)) {
        if ((risk -= opening.weight) < 0)
            return opening.at;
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

/// The first of the series of tries that costs least in refusals and waste together. It works back
/// from the last opening, where nothing more is to be paid.
Instant Outlook::firstOfBestTries(const Terms& terms) const
{
    struct Try {
        /// The openings since the try before. It goes at the last of them.
        std::span<const Opening> passed;
        /// The least that is still to pay once the try before has been refused.
        double rest = std::numeric_limits<double>::infinity();
    };
    boost::container::small_vector<Try, 24> tries;
    const std::span<const Opening> all(openings_.data(), openings_.size());
    double gained = 0;
    for (std::size_t begin = 0, end = 1; end <= all.size(); ++end) {
        gained += all[end - 1].weight;
        if (end < all.size() && (gained < leastChanceGained || all[end].at == all[end - 1].at))
            continue;
        tries.push_back({all.subspan(begin, end - begin)});
        begin = end;
        gained = 0;
    }

    auto first = from_;
    for (auto next = tries.size(); next-- > 0;) {
        const auto at = tries[next].passed.back().at;
        double cost = next + 1 < tries.size() ? tries[next + 1].rest + costAt(at, terms.price) : 0;
        for (auto from = next + 1; from-- > 0;) {
            for (const auto& opening : tries[from].passed)
                cost += terms.foresight * opening.weight * wasteUntil(at, opening);
            if (cost <= tries[from].rest) {
                tries[from].rest = cost;
                first = from == 0 ? at : first;
            }
        }
    }
    return first;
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
    const auto usual = firstOfBestTries(terms);
    const auto cautious = whenLockOutIsUnlikely();
    const auto gamble =
        std::max(terms.mayGamble ? bestGambleBefore(usual, terms) : usual, cautious);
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
