#include "core/watch/Routes.h"

namespace ratescope {

std::uint16_t Routes::numberOf(std::string_view method, std::span<const std::string> path)
{
    // More kinds than this are most likely names of things. They share the last number.
    constexpr std::size_t mostRoutes = 16;
    std::string route(method);
    for (const auto& part : path) {
        // One with a digit is an id or a version.
        if (part.find_first_of("0123456789") == std::string::npos)
            route.append(" ").append(part);
    }
    if (numbers_.size() == mostRoutes && !numbers_.contains(route))
        return mostRoutes;
    return numbers_.try_emplace(route, static_cast<std::uint16_t>(numbers_.size())).first->second;
}

} // namespace ratescope
