#pragma once

#include "core/attempts/Client.h"
#include "core/evidence/Observation.h"
#include "core/limits/KnownLimit.h"

namespace ratescope {

/// What one reply showed of one quota.
struct QuotaReading {
    Instant sent;
    Instant ended;
    /// Refused only where this quota alone lacked room. Unknown for any other failure, which it may
    /// or may not have been charged for.
    Admission admission = Admission::Accepted;
    std::optional<double> remaining;
    std::optional<Duration> reset;
    /// As the reply stated it.
    std::optional<double> cost;
};

/// The order in which the server most likely saw them.
std::vector<QuotaReading> inLikelyOrder(std::vector<QuotaReading> ordered);

/// One advertised quota, followed through the replies to one request.
class QuotaTrack {
public:
    explicit QuotaTrack(const Quota& first) : first_(first), now_(first) {}

    /// Whether a reply speaks of this quota. A server that shows only its scarcest one reuses the
    /// name.
    bool isOf(const Quota& quota) const;
    /// `quota` is null for a reply that left it out.
    void add(QuotaReading reading, const Quota* quota);

    const Quota& first() const { return first_; }
    double capacity() const { return first_.limit.value_or(0); }
    /// What the first reply amounts to, if it tells a period.
    std::optional<KnownLimit> advertised() const { return limitAdvertisedBy(first_, cost_); }
    std::vector<QuotaReading> readings() const { return inLikelyOrder(readings_); }
    /// By how much `remaining` fell from one accepted request to the next, where it did.
    std::vector<double> falls() const;

    /// What a call takes of it: the most that a reply stated, or else the typical fall.
    double cost() const { return cost_; }
    /// What the accepted calls have taken, as they stated or else by cost().
    double spent() const { return statedCosts_ + cost_ * unstatedCalls_; }
    /// How many more calls the latest replies leave room for.
    std::uint32_t room() const;
    /// When the latest replies say there is room for one.
    Instant roomAt() const;
    /// Whether any of it has come back: ever, and between the last two requests.
    bool hasRisen() const { return hasRisen_; }
    bool hasJustRisen() const { return hasJustRisen_; }
    Duration longestReset() const { return longestReset_; }
    std::uint32_t refusals() const { return refusals_; }

private:
    void estimateCost(const QuotaReading& reading);

    Quota first_;
    /// The emptiest of those that came while the latest request was under way, and when it came.
    Quota now_;
    Instant nowAt_;
    std::vector<QuotaReading> readings_;
    double cost_ = 1;
    double statedCosts_ = 0;
    std::uint32_t unstatedCalls_ = 0;
    std::uint32_t refusals_ = 0;
    Duration longestReset_{};
    bool hasRisen_ = false;
    bool hasJustRisen_ = false;
};

/// Follows each enforced quota that states its size and what remains.
class QuotaLog {
public:
    void add(const Attempt& attempt, const Signals& signals);

    const std::vector<QuotaTrack>& tracks() const { return tracks_; }
    /// A request was refused though every quota had room.
    bool sawOtherLimit() const { return sawOtherLimit_; }

private:
    std::vector<QuotaTrack> tracks_;
    bool sawOtherLimit_ = false;
};

} // namespace ratescope
