#pragma once

#include "core/limits/KnownLimit.h"

namespace ratescope {

/// Where something was measured.
struct Provenance {
    /// "https://api.example.com". Empty if it is a secret, or not known.
    std::string origin;
    /// A fingerprint of the method and URL, since a URL may hold what must not be kept.
    /// Empty stands for the request of the profile that holds it.
    std::string request;

    bool operator==(const Provenance&) const = default;
};

/// The limits that a profile knows: typed, advertised or measured. Read it through
/// ownFoundLimit().
struct FoundLimit {
    std::optional<Limits> limit;
    /// The two ends of their intervals, in the same order.
    std::optional<Limits> tightest;
    std::optional<Limits> loosest;
    /// Of a typical accepted request.
    std::optional<Duration> latency;
    /// The answer in words, with its intervals and how far the probe looked.
    std::string summary;
    Provenance measuredOn;

    bool operator==(const FoundLimit&) const = default;
};

/// Each with its source. Ends that do not hold their limit are left from another, and ignored.
std::vector<KnownLimit> knownLimitsIn(const FoundLimit& found);
/// Throws InputError if there are too many, or if two have one name.
void setKnownLimits(FoundLimit& found, std::span<const KnownLimit> limits);
/// The limits at the strict end of their intervals, which is what a client should keep to.
Limits tightestLimitsIn(const FoundLimit& found);

/// The limits that were typed, which hold for any request to their origin.
FoundLimit typedPartOf(const FoundLimit& found);
/// What a probe found, with the typed limits that it did not reach, such as a daily quota.
FoundLimit withTypedLimits(FoundLimit fresh, const FoundLimit& former);

/// The budgets of a probe. None is ever exceeded.
struct ProbeSettings {
    std::uint32_t maxRequests = 2000;
    std::uint32_t maxRefusals = 100;
    /// In any one second.
    Rate maxRate{200};
    Duration maxTime = 10min;
    /// For a unit not given here, `costBudgetInCapacities` times its largest advertised quota.
    Amounts maxCosts;
    /// How long the rate found is held, to expose a longer limit. A little over a minute, since
    /// that is the commonest window.
    Duration horizon = 65s;

    bool operator==(const ProbeSettings&) const = default;
};

/// One to spend the quota, one to hold it, and one to spare.
inline constexpr double costBudgetInCapacities = 3;
inline constexpr std::uint32_t mostProbeRequests = 1'000'000;

} // namespace ratescope
