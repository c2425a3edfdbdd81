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

/// The latency that `share` of the observations with this admission stay under; zero if none.
Duration latencyQuantile(Trace trace, Admission admission, double share);

} // namespace ratescope
