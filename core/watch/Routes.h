#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

namespace ratescope {

/// Tells a watched client's requests apart by their kind, as a job's requests are, so that a limit
/// on one kind need not hold up the others.
class Routes {
public:
    /// For Demand::request. `path` is its parts, as namesInPath() gives them.
    std::uint16_t numberOf(std::string_view method, std::span<const std::string> path);

private:
    std::map<std::string, std::uint16_t> numbers_;
};

} // namespace ratescope
