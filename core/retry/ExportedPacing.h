#pragma once

#include "core/retry/Policy.h"

namespace ratescope {

/// The pacing that exported code has under a policy with this one: the same if it can be exported,
/// and else the one to use in its place.
constexpr Pacing exportedPacing(Pacing pacing)
{
    return pacing == Pacing::Off || pacing == Pacing::Fixed ? pacing : Pacing::Known;
}

} // namespace ratescope
