#pragma once

#include "core/base/Time.h"
#include "core/evidence/Range.h"

namespace ratescope {

// People configure round numbers, so the roundest in a range is the best guess. Of several that are
// as round, it is the one nearest the middle.

double roundestIn(Range range);
/// Round in seconds, minutes or hours.
Duration roundestDurationIn(Range seconds);
/// Round by the second, the minute or the hour.
Rate roundestRateIn(Range perSecond);

} // namespace ratescope
