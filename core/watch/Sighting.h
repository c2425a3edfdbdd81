#pragma once

#include "core/http/Header.h"

#include <cstdint>
#include <optional>

namespace ratescope {

/// What a watched client's request shows of the call that it belongs to.
struct Sighting {
    /// The same for all attempts of a call, and for calls that cannot be told apart.
    std::uint64_t identity = 0;
    /// The identity comes from a key that the client gives to one call only.
    bool isKeyed = false;
    /// Which attempt the client says it is, from 1.
    std::optional<std::uint32_t> number;
    std::uint64_t connection = 0;
};

struct SeenRequest {
    std::string_view method;
    std::string_view target;
    std::span<const Header> headers;
    std::string_view body;
    std::uint64_t connection = 0;
};

/// `idempotencyHeader` is looked for besides the usual ones.
Sighting sightingOf(const SeenRequest& request, std::string_view idempotencyHeader);

} // namespace ratescope
