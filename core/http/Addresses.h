#pragma once

#include "core/http/Header.h"

namespace ratescope {

/// The addresses, whole or relative, that a response's headers point to: those of Location and its
/// kin, of Link and Refresh, and any value that is a URL. They last as long as `headers`.
std::vector<std::string_view> addressesIn(const Headers& headers);

} // namespace ratescope
