#pragma once

#include "core/limits/Limit.h"
#include "core/signals/Signals.h"

#include <span>

namespace ratescope {

/// A limit with the two ends of its intervals, which are the rule itself where it is exact.
struct KnownLimit {
    Limit limit;
    LimiterSpec tightest = limit.rule;
    LimiterSpec loosest = limit.rule;

    bool operator==(const KnownLimit&) const = default;
};

/// Whether both speak of one rule of an API, though their counts may differ.
bool areOneLimit(const Limit& a, const Limit& b);

/// An advertised limit with the quota's name, unit and size, whose period is still to be set.
Limit limitNamedAs(const Quota& quota);
/// What one response's quota amounts to, untested. Nothing if it tells no size or no period.
/// `cost` is what that request took of it.
std::optional<KnownLimit> limitAdvertisedBy(const Quota& quota, double cost = 1);
std::vector<KnownLimit> limitsAdvertisedBy(const Signals& signals);

} // namespace ratescope
