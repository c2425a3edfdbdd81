#pragma once

#include "core/import/Import.h"

namespace ratescope {

/// Reads what follows the headers of a request in a .http file.
void readHttpFileBody(std::string_view text, ImportedRequest& imported);

} // namespace ratescope
