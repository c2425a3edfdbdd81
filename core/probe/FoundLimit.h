#pragma once

#include "core/limiter/LimiterSpec.h"

namespace ratescope {

/// What a probe left in the profile.
struct FoundLimit {
    std::optional<LimiterSpec> limit;

    bool operator==(const FoundLimit&) const = default;
};

/// The budgets of a probe.
struct ProbeSettings {
    bool operator==(const ProbeSettings&) const = default;
};

} // namespace ratescope
