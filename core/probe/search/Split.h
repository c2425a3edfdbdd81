#pragma once

#include "core/probe/diagnosis/Leeway.h"

namespace ratescope {

/// For evidence that one limit explains only with earlier use, or not at all, as its `whole`
/// diagnosis says: the sure room of the limit that refused first, as far as its refusals show it.
std::optional<SureRoom> firstOfTwoLimits(Trace evidence, const Diagnosis& whole);

} // namespace ratescope
