#pragma once

#include "core/import/Readers.h"

namespace ratescope {

/// Reads an "auth" object of either version of the collection format.
Auth readPostmanAuth(const Json& auth, Notes& notes);

} // namespace ratescope
