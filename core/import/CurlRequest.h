#pragma once

#include "core/import/ShellWords.h"

namespace ratescope {

/// What curl would send for these arguments: one request for each URL. Throws InputError.
std::vector<ImportedRequest> requestsOf(const ShellCommand& command);

} // namespace ratescope
