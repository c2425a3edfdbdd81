#pragma once

#include "core/pacing/learned/Learner.h"

namespace ratescope::learned {

/// What a quota's headers vouch for, as one call sees it.
struct Vouched {
    double amount = 1;
    double allowance = 0;
    /// When the call fits by the headers alone.
    Instant opens;
};

/// Paces by one advertised quota. Its resets are rounded up, so a belief that is fitted to its
/// counts often knows sooner when there is room.
class AdvertisedLimit {
public:
    /// `calls` is the size of the job.
    explicit AdvertisedLimit(double calls) : learner_(calls, Measure{.unit = 0}) {}

    const Learner& learner() const { return learner_; }
    bool needsRefit() const { return runsLow_ && !isShared() && learner_.needsRefit(); }
    Instant opensFor(const Vouched& vouched, const Timing& timing) const;

    Thought startRefit(const Timing& timing) { return learner_.startRefit(timing); }
    void handleSend(Instant now, std::uint32_t slot, const Vouched& vouched, const Timing& timing);
    /// Just before a reply: the least that its count can be, if nobody else uses the quota.
    void expect(std::optional<double> allowance) { expected_ = allowance; }
    /// `quota` is null if the reply does not carry it. Returns whether it accounts for a refusal.
    bool handleReply(std::uint32_t slot, double amount, const Reply& reply, const Quota* quota,
                     Said said, const Timing& timing);

private:
    bool isShared() const;
    Outlook outlookFor(double amount, const Timing& timing) const;
    Duration worthwhileGain() const;
    Instant whenScoutGoes(double amount, const Timing& timing) const;

    Learner learner_;
    /// Its count has been seen to allow what the server allows.
    bool proven_ = false;
    bool countsCosts_ = false;
    bool runsLow_ = false;
    std::optional<double> expected_;
    /// Until so many calls have been accepted, others are taken to use it too.
    std::uint64_t sharedUntil_ = 0;
    /// The longest that a reply has given, and the latest.
    Duration resetIn_{};
    Instant resetAt_ = never;
    int refusals_ = 0;
    Instant lastSend_;
};

/// Between when and when room comes back, if a wait that the reply gives is true.
Reopening reopeningOf(const Reply& reply, const Hint& hint);

} // namespace ratescope::learned
