#pragma once

#include "core/base/Random.h"
#include "core/probe/fit/Region.h"

namespace ratescope {

struct Survivors {
    /// Together they hold every limiter of the family that could have produced the trace.
    std::vector<Region> regions;
    /// Single limiters that could have, drawn from the regions: only their capacity is a range.
    std::vector<Region> witnesses;
};

/// Halves the family's parameters again and again, dropping each part that the evidence rules
/// out. It tests at most about 200 × `detail` regions.
Survivors searchFamily(const Family& family, const Evidence& evidence, std::size_t detail,
                       Random& random);

} // namespace ratescope
