#pragma once

#include "core/profile/Profile.h"

namespace ratescope {

/// The job cut down to about so many calls over all its clients. Its rows are drawn from the whole
/// file and keep their order, since the first ones need not be like the rest.
Profile shortenedJob(Profile job, double calls);

} // namespace ratescope
