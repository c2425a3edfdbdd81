#pragma once

#include "core/base/Time.h"

#include <boost/random/taus88.hpp>

#include <cstdint>

namespace ratescope {

/// Seeded draws that are the same on every platform. Small, so each of many clients can own one.
class Random {
public:
    /// Different streams of one seed are independent.
    explicit Random(std::uint64_t seed, std::uint32_t stream = 0);

    /// In [0, 1).
    double unit() { return std::ldexp(static_cast<double>(generator_()), -32); }
    double between(double low, double high) { return low + (high - low) * unit(); }
    Duration between(Duration low, Duration high) { return low + scaled(high - low, unit()); }
    bool chance(double share) { return share > 0 && unit() < share; }

private:
    boost::random::taus88 generator_;
};

} // namespace ratescope
