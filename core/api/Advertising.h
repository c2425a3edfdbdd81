#pragma once

#include "core/api/ApiModel.h"
#include "core/http/Header.h"
#include "core/signals/Signals.h"

namespace ratescope {

/// The headers in which the API tells a client about its limit, in the limiter's hint style.
Headers advertisedHeaders(const LimiterSpec& spec, const Answer& answer, WallTime now);

/// What a client reads from those headers, without the detour through text.
Signals advertisedSignals(const LimiterSpec& spec, const Answer& answer, WallTime now);

} // namespace ratescope
