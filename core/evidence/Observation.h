#pragma once

#include "core/base/Time.h"

#include <cstdint>
#include <span>
#include <vector>

namespace ratescope {

/// What a limiter did with a request. An error leaves it open whether the request was counted.
/// `Excused` is a refusal that may have been another limit's, and so says nothing of this one.
enum class Admission : std::uint8_t { Accepted, Refused, Unknown, Excused };

/// One request as evidence. It reached the limiter at some time between `sent` and `ended`.
struct Observation {
    Instant sent;
    Instant ended;
    Admission admission = Admission::Accepted;
    /// The quota left, if the response said.
    std::optional<std::uint32_t> remaining;
    /// Where none was left: the advertised limit, and how soon at the earliest all of it is back.
    struct Reset {
        std::uint32_t limit;
        Duration notWithin;
    };
    std::optional<Reset> reset;

    Duration latency() const { return ended - sent; }
    bool accepted() const { return admission == Admission::Accepted; }
    bool refused() const { return admission == Admission::Refused; }
    bool mayHaveBeenServed() const { return accepted() || admission == Admission::Unknown; }
    void excuse() { admission = refused() ? Admission::Excused : admission; }
};

/// Observations in the order they were sent.
using Trace = std::span<const Observation>;

/// Requests that are over sooner overlap only by accident.
inline constexpr Duration briefestWork = 4ms;

/// The latency that `share` of the observations with this admission stay under; zero if none.
Duration latencyQuantile(Trace trace, Admission admission, double share);

/// The latency of an exchange that met no delay: a little under the least seen, since few samples
/// are unlikely to include the best case.
Duration latencyFloor(Trace trace, Admission admission);
/// No request went there and back in less time, so only a latency beyond it puts an arrival in
/// doubt.
Duration quickestTripIn(Trace trace);

/// The part of each success's latency that was not work. Refusals skip the work, so quicker ones
/// show it. Where they are no quicker, nothing does, and it is zero.
Duration networkTimeIn(Trace trace);
/// A request that is sent this long before an answer comes still arrives after that work is over.
Duration leadOverAnswers(Trace trace);

} // namespace ratescope
