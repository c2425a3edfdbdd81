#pragma once

#include "core/probe/diagnosis/Leeway.h"

namespace ratescope {

/// For evidence that two limits explain better than the `whole` diagnosis of it by one: the sure
/// room of the limit that refused first, as far as its own refusals show it.
std::optional<SureRoom> firstOfTwoLimits(Trace evidence, const Diagnosis& whole);

} // namespace ratescope
