#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace ratescope::learned {

/// A demand cut down to what a guess at a limit can count.
struct Load {
    /// Requests, input, output and total tokens are the most that any known API counts at once.
    static constexpr std::size_t mostUnits = 3;

    std::uint16_t request = 0;
    std::array<double, mostUnits> costs{};

    /// Its member in a set of requests. Beyond 64 of them, some share one.
    std::uint64_t requestBit() const { return std::uint64_t{1} << (request % 64U); }
    bool operator==(const Load&) const = default;
};

/// What a limit might count: calls or one of their costs, of all requests or of some.
struct Measure {
    static constexpr std::uint64_t allRequests = ~std::uint64_t{0};

    /// A place in Load::costs.
    std::optional<std::uint8_t> unit;
    std::uint64_t requests = allRequests;

    double amountOf(const Load& load) const
    {
        if ((requests & load.requestBit()) == 0)
            return 0;
        return unit ? load.costs[*unit] : 1;
    }

    auto operator<=>(const Measure&) const = default;
};

} // namespace ratescope::learned
