#pragma once

#include "core/algorithms/LimiterSpec.h"

#include <memory>

namespace ratescope {

/// What one attempt takes of a limit. It counts at some time from `earliest` to `latest`.
struct Booking {
    std::uint64_t id = 0;
    Instant earliest;
    Instant latest;
    double amount = 0;
    /// Until its reply, `latest` and `amount` are estimates.
    bool settled = false;
    /// When the server said that it would no longer count.
    Instant resetAt = never;
};

/// A client's account of one limit. Unlike a Limiter it knows neither the server's clock nor just
/// when each request arrived, so it has room only where the server has room in every case.
class Tally {
public:
    virtual ~Tally() = default;

    /// From when it has room for `amount`, which is at most the capacity.
    virtual Instant opensFor(double amount) const = 0;
    /// The least that remains just after the latest booking.
    virtual double room() const = 0;

    /// In the order of `earliest`.
    virtual void book(const Booking& booking) = 0;
    /// Replaces the booking of that id.
    virtual void settle(const Booking& booking) = 0;
    /// Someone else has used the limit too. `booking` is settled, and its amount may be zero.
    virtual void handleOtherUse(const Booking& booking) = 0;
};

/// How a rule is kept to. Exported code has the same kinds.
enum class TallyKind : std::uint8_t {
    Bucket,
    /// Each request counts for one window.
    SlidingWindow,
    /// Each counts until its window ends.
    FixedWindow,
    /// Each counts until its window ends, and fades away during the next.
    FadingWindow,
    /// Each counts until its reply.
    Places,
};

TallyKind tallyKindOf(const LimiterSpec& rule);
std::unique_ptr<Tally> makeTally(const LimiterSpec& rule);

/// The moment from which a tally with room has had it.
inline constexpr Instant longAgo{-forever};

} // namespace ratescope
