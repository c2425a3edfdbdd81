#pragma once

#include "core/base/Names.h"
#include "core/base/Time.h"

#include <cstdint>

namespace ratescope {

class Random;

enum class Growth : std::uint8_t { Constant, Linear, Exponential };
constexpr auto namesOf(Growth)
{
    return names("constant", "linear", "exponential");
}

enum class Jitter : std::uint8_t { None, Fixed, Proportional, Full, Equal, Decorrelated };
constexpr auto namesOf(Jitter)
{
    return names("none", "fixed", "proportional", "full", "equal", "decorrelated");
}

struct Backoff {
    Growth growth = Growth::Exponential;
    Duration base = 500ms;
    double factor = 2;
    Duration cap = 60s;
    Jitter jitter = Jitter::Full;
    /// The ± of fixed and of proportional jitter.
    Duration jitterTime = 100ms;
    double jitterShare = 0.2;

    bool operator==(const Backoff&) const = default;
};

struct WaitBand {
    Duration low{};
    Duration high{};
};

// Retries count from 1.

/// The wait before jitter.
Duration nominalWait(const Backoff& backoff, int retry);
/// Every draw for this retry lies within the band.
WaitBand waitBand(const Backoff& backoff, int retry);
/// `previous` is the call's last draw, or zero. Only decorrelated jitter looks at it.
Duration drawWait(const Backoff& backoff, int retry, Duration previous, Random& random);

} // namespace ratescope
