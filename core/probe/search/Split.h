#pragma once

#include "core/probe/diagnosis/Leeway.h"

namespace ratescope {

/// For evidence that two limits explain: the sure room of the one that refused first, as far as its
/// own refusals show it.
std::optional<SureRoom> firstOfTwoLimits(Trace evidence, bool allowsEarlierUse);

} // namespace ratescope
