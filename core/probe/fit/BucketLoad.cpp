#include "core/probe/fit/Loads.h"

namespace ratescope {
namespace {

std::vector<double> levelsAfter(const std::vector<double>& arrivals, double rate, double deepest)
{
    std::vector<double> levels(arrivals.size());
    double level = 0;
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
        const double drained = i > 0 ? rate * (arrivals[i] - arrivals[i - 1]) : 0;
        levels[i] = level = std::min(std::max(level - drained, 0.0) + 1, deepest);
    }
    return levels;
}

/// The level at `time`, corrected for the requests charged that are not among those before it.
double levelAt(double time, int charged, const std::vector<double>& arrivals,
               const std::vector<double>& levels, double rate)
{
    const auto before =
        static_cast<std::size_t>(std::ranges::lower_bound(arrivals, time) - arrivals.begin());
    const double level = before > 0 ? levels[before - 1] - rate * (time - arrivals[before - 1]) : 0;
    return std::max(level, 0.0) + charged - static_cast<double>(before);
}

} // namespace

double fewestStartingTokens(const Ledger& ledger, double rate)
{
    double tokens = 0;
    for (const auto& check : ledger.floors)
        tokens = std::max(tokens, check.charged + check.spare - rate * check.arrival.high);
    return tokens;
}

BucketLoad::BucketLoad(const Region& region, const Family& family, const Evidence& evidence)
    : ledger_(evidence.ledger(family.countsRefusals)), rate_{1 / region.period.high,
                                                             1 / region.period.low}
{
    // Counted refusals run up a debt of at most one bucketful.
    const double depth = family.countsRefusals ? 2 : unbounded;
    lowLevels_ = levelsAfter(ledger_.sure.earliest, rate_.high, depth * region.capacity.low);
    highLevels_ = levelsAfter(ledger_.possible.latest, rate_.low, depth * region.capacity.high);
    if (family.partlySpent)
        startingTokens_ = fewestStartingTokens(ledger_, rate_.high);
}

double BucketLoad::least(const RoomCheck& check) const
{
    return levelAt(check.arrival.high, check.charged, ledger_.sure.earliest, lowLevels_,
                   rate_.high);
}

double BucketLoad::most(const RoomCheck& check) const
{
    const double time = check.arrival.low;
    if (startingTokens_ + rate_.low * time - check.charged < check.spare + 1)
        return unbounded;
    return levelAt(time, check.charged, ledger_.possible.latest, highLevels_, rate_.low);
}

} // namespace ratescope
