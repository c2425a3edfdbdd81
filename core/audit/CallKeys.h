#pragma once

#include "core/watch/Sighting.h"

#include <map>

namespace ratescope {

/// The parts of a request by which a server might know a repeat: a header's name, or `keyInBody`,
/// with a hash of its value. The value itself may be a credential.
using CallKeys = std::map<std::string, std::size_t>;

inline constexpr std::string_view keyInBody = "a field of the request";

CallKeys keysOf(const SeenRequest& request);

/// Whether the name alone says that it is an idempotency key.
bool isPlainlyKey(std::string_view name);

} // namespace ratescope
