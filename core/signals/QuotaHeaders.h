#pragma once

#include "core/http/Header.h"
#include "core/signals/TimeValue.h"

namespace ratescope {

/// One of a response's quotas, gathered from however many headers describe it.
struct AdvertisedQuota {
    std::string name;
    std::optional<double> limit;
    std::optional<double> remaining;
    std::optional<Duration> window;
    std::optional<TimeValue> reset;
    /// The headers that gave the counts and the reset.
    std::string_view countSource;
    std::string_view resetSource;

    bool isSpent() const { return remaining && *remaining < 1; }
};

std::vector<AdvertisedQuota> readQuotas(std::span<const Header> headers, TimeUnit resetUnit,
                                        const ReferenceTime& now);

} // namespace ratescope
