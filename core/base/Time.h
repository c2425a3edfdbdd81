#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <compare>
#include <optional>

namespace ratescope {

using namespace std::chrono_literals;

using Duration = std::chrono::microseconds;

/// Counts from the start of a run. It has no now(): time is always passed in.
struct RunClock {
    using duration = Duration;
};
using Instant = std::chrono::time_point<RunClock>;

/// Calendar time, needed only to read and write dates in headers.
using WallTime = std::chrono::sys_time<Duration>;

/// Longer than any real wait, yet a few can be added without overflow.
inline constexpr Duration forever = 1'000'000'000'000s;
inline constexpr Instant never{forever};

constexpr double toSeconds(Duration duration)
{
    return std::chrono::duration<double>(duration).count();
}

constexpr double toSeconds(Instant instant)
{
    return toSeconds(instant.time_since_epoch());
}

constexpr double toMilliseconds(Duration duration)
{
    return std::chrono::duration<double, std::milli>(duration).count();
}

/// Saturates at ±forever.
inline Duration fromSeconds(double seconds)
{
    return Duration(
        std::llround(std::clamp(seconds, -toSeconds(forever), toSeconds(forever)) * 1e6));
}

inline Duration scaled(Duration duration, double factor)
{
    return fromSeconds(toSeconds(duration) * factor);
}

struct Rate {
    double perSecond = 0;

    auto operator<=>(const Rate&) const = default;
};

/// An optional duration in half the space, for rows that are kept by the million.
class MaybeDuration {
public:
    constexpr MaybeDuration() = default;
    constexpr MaybeDuration(Duration value) : value_(value) {}
    constexpr MaybeDuration(std::optional<Duration> value) : value_(value.value_or(absent)) {}

    constexpr explicit operator bool() const { return value_ != absent; }
    constexpr Duration operator*() const { return value_; }
    constexpr Duration orZero() const { return *this ? value_ : Duration::zero(); }
    bool operator==(const MaybeDuration&) const = default;

private:
    static constexpr Duration absent = Duration::min();
    Duration value_ = absent;
};

} // namespace ratescope
