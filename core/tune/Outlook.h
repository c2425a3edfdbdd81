#pragma once

#include "core/base/WorkWatcher.h"
#include "core/profile/Profile.h"

namespace ratescope {

/// What a job asks of one limit.
struct LimitUse {
    /// Only the demo API's has no source.
    Limit limit;
    /// In the limit's unit, over the whole job.
    double needed = 0;
    /// How long calls wait for it.
    Duration held{};

    /// Whether the job asks more than the limit holds at one time.
    bool isReached() const { return needed > limit.rule.capacity; }
};

/// How long the job takes with so many calls at once.
struct Width {
    std::uint32_t atOnce = 1;
    Duration time{};
};

/// What the limits allow a job, whatever its policy. Its times are those of an IdealClient.
struct Outlook {
    std::vector<LimitUse> limits;
    /// The place of the limit that decides the finish time, if any does.
    std::optional<std::size_t> binding;
    /// The finish time if that limit were twice as high.
    Duration ifDoubled{};
    /// The profile's calls at once, the fewest that keep up with the limits, and the plan's.
    Width given;
    Width needed;
    Width planned;
    /// Those that cost more than a limit ever holds.
    std::uint64_t impossibleCalls = 0;

    Limits reachedLimits() const;
};

enum class AtOnce : std::uint8_t { RaiseIfNeeded, Keep };

/// Where the API's latency is not known, the calls at once are enough for replies this slow.
inline constexpr Duration cautiousLatency = 500ms;

/// Takes a fraction of one simulation. Nothing if the watcher stopped it. Throws InputError.
std::optional<Outlook> outlookOf(const Profile& profile, AtOnce atOnce, std::uint64_t seed,
                                 const WorkWatcher& watcher);

} // namespace ratescope
