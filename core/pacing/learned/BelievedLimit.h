#pragma once

#include "core/pacing/learned/Outlook.h"

namespace ratescope::learned {

/// The gist of a belief about one limit, in the job's calls.
struct BelievedLimit {
    /// The seconds that each call takes of it, by a hopeful guess, and how many it holds.
    double gap = 1;
    double capacity = 1;
    /// The chances that it has locked the client out, and that it has done so twice.
    double lockedOut = 0;
    double lockedOutTwice = 0;
};

} // namespace ratescope::learned
