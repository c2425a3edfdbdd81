#pragma once

#include "app/net/Transport.h"
#include "core/request/Connection.h"

namespace ratescope {

/// The request that follows a redirect, or nothing if the response is none or may not be followed.
/// Nothing the user wrote, header or body, goes to another origin.
std::optional<WireRequest> redirectedRequest(const WireRequest& request, const WireResult& result,
                                             Redirects redirects);

} // namespace ratescope
