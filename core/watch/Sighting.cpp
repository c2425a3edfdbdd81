#include "core/watch/Sighting.h"

#include "core/base/Text.h"
#include "core/base/Units.h"

#include <boost/container_hash/hash.hpp>

#include <array>

namespace ratescope {
namespace {

/// A header's value, or the part of it that follows a label.
struct Place {
    std::string_view header;
    std::string_view label;
};

constexpr std::array<Place, 5> keyPlaces{{
    {"Idempotency-Key", ""},
    {"X-Idempotency-Key", ""},
    {"amz-sdk-invocation-id", ""},
    {"x-ms-client-request-id", ""},
    {"x-goog-api-client", "gccl-invocation-id/"},
}};

struct Counter {
    Place place;
    /// What it says on a call's first attempt.
    std::uint32_t first = 0;
};

constexpr std::array<Counter, 7> counters{{
    {{"x-stainless-retry-count", ""}, 0},
    {{"X-Retry-Count", ""}, 0},
    {{"Retry-Count", ""}, 0},
    {{"Retry-Attempt", ""}, 0},
    {{"x-envoy-attempt-count", ""}, 1},
    {{"amz-sdk-request", "attempt="}, 1},
    {{"x-goog-api-client", "gccl-attempt-count/"}, 1},
}};

std::string_view valueAt(const Place& place, std::span<const Header> headers)
{
    const auto* header = findHeader(headers, place.header);
    if (!header || place.label.empty())
        return header ? header->value : std::string_view();
    for (const auto part : split(header->value, "; ")) {
        if (part.starts_with(place.label))
            return part.substr(place.label.size());
    }
    return {};
}

std::optional<std::uint32_t> numberIn(std::span<const Header> headers)
{
    constexpr double highestBelieved = 60'000;
    for (const auto& [place, first] : counters) {
        if (const auto count = readDecimal(valueAt(place, headers));
            count && *count < highestBelieved)
            return std::max(static_cast<std::uint32_t>(*count), first) + 1 - first;
    }
    return std::nullopt;
}

} // namespace

Sighting sightingOf(const SeenRequest& request, std::string_view idempotencyHeader)
{
    auto key = valueAt({idempotencyHeader, ""}, request.headers);
    for (const auto& place : keyPlaces)
        key = key.empty() ? valueAt(place, request.headers) : key;

    std::size_t identity = 0;
    const auto mix = [&](std::string_view part) {
        boost::hash_combine(identity, std::hash<std::string_view>()(part));
    };
    mix(request.method);
    mix(request.target);
    mix(key);
    // A client draws a new boundary each time that it writes a form.
    auto boundary = valueAt({"Content-Type", "boundary="}, request.headers);
    if (boundary.size() > 2 && boundary.starts_with('"'))
        boundary = boundary.substr(1, boundary.size() - 2);
    for (auto rest = key.empty() ? request.body : std::string_view(); !rest.empty();) {
        const auto piece = boundary.empty() ? rest : rest.substr(0, rest.find(boundary));
        mix(piece);
        rest.remove_prefix(std::min(piece.size() + boundary.size(), rest.size()));
    }
    return {identity, !key.empty(), numberIn(request.headers), request.connection};
}

} // namespace ratescope
