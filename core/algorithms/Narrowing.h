#pragma once

#include "core/algorithms/Region.h"

namespace ratescope {

// What the algorithms' bounds are built from. Each has a Load class, which bounds the load that a
// region's limiters could have had at a check: least() just after a floor's request, most() just
// before a ceiling's. The load is unbounded where earlier use can explain the check.

/// Whether a request came just before or just after a window's end can decide where all later
/// windows lie. Bounds that cover both would say nothing, so each way is tried in turn.
class Forks {
public:
    explicit Forks(unsigned ways = 0) : ways_(ways) {}

    /// Whether to take the later way. Nothing once too many have been met to try them all.
    std::optional<bool> next()
    {
        return met_ < 4 ? std::optional((ways_ >> met_++) % 2 == 1) : std::nullopt;
    }
    unsigned combinations() const { return 1U << met_; }

private:
    unsigned ways_;
    unsigned met_ = 0;
};

inline constexpr double loadError = 1e-7;

template <class Load>
void raiseToFloor(Range& capacity, const Load& load, const RoomCheck& check)
{
    capacity.low = std::max(capacity.low, std::ceil(load.least(check) - loadError) + check.spare);
}

template <class Load>
bool narrowTo(const Load& load, Region& region, const Family& family, const Evidence& evidence)
{
    if constexpr (requires { load.possible(); }) {
        if (!load.possible())
            return false;
    }
    const auto& ledger = evidence.ledger(family.countsRefusals);
    auto& capacity = region.capacity;
    // Ceilings and floors take turns, so that a region which cannot be falls early.
    for (std::size_t i = 0; i < std::max(ledger.ceilings.size(), ledger.floors.size()); ++i) {
        if (i < ledger.ceilings.size()) {
            const auto& check = ledger.ceilings[i];
            const double most = std::ceil(load.most(check) - loadError);
            // Rounding may cost a request, but cannot make an idle limiter refuse.
            const int slack = most > 2 ? evidence.reading.roundingSlack : 0;
            capacity.high = std::min(capacity.high, most + check.spare + slack);
        }
        if (i < ledger.floors.size())
            raiseToFloor(capacity, load, ledger.floors[i]);
        if (capacity.empty())
            return false;
    }
    return true;
}

template <class Load>
bool narrowBy(Region& region, const Family& family, const Evidence& evidence)
{
    return narrowTo(Load(region, family, evidence), region, family, evidence);
}

/// Keeps what is left of the region after any of the ways through its forks.
template <class NarrowOneWay>
bool narrowEachWay(Region& region, NarrowOneWay narrowOneWay)
{
    Region kept = region;
    kept.capacity = Range::nothing();
    for (unsigned ways = 0, combinations = 1; ways < combinations; ++ways) {
        Region part = region;
        Forks forks(ways);
        if (narrowOneWay(part, forks))
            kept.capacity.include(part.capacity);
        combinations = std::max(combinations, forks.combinations());
    }
    region = kept;
    return !region.capacity.empty();
}

} // namespace ratescope
