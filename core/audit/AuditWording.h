#pragma once

#include "core/audit/Audit.h"

// An audit in plain words, for the window and the command line alike.

namespace ratescope {

/// One sentence, or with no call to judge, what to do about that.
std::string headlineOf(const Audit& audit);
/// A sentence each on attempts, what is retried, waits, jitter, hints and writes.
std::vector<std::string> habitsOf(const Audit& audit);
/// A sentence for each thing that the audit could not see.
std::vector<std::string> blindSpotsOf(const Audit& audit);

/// A row for each failure: its name, and "4", "9 or more" or a dash.
std::vector<std::vector<std::string>> attemptsByCase(const Trials& trials);

} // namespace ratescope
