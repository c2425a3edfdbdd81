#pragma once

#include "core/attempts/Client.h"
#include "core/attempts/RunNames.h"
#include "core/results/Losses.h"
#include "core/results/Patterns.h"

#include <unordered_map>

namespace ratescope {

struct StartRates {
    Rate asked;
    Rate achieved;
};

/// The rates at which calls were to start and did start, if the second fell clearly short.
std::optional<StartRates> rateShortfall(const Progress& progress);

/// Watches a run's attempts for things that deserve a sentence.
class Findings {
public:
    void add(const Attempt& attempt);
    void add(const RunEvent& event);
    /// One that was added while undecided.
    void settle(const Attempt& attempt);
    /// What did the most harm comes first.
    std::vector<Finding> list(const Totals& totals, const Progress& progress,
                              const RunNames& names) const;
    const Losses& losses() const { return losses_; }

private:
    void watchHints(const Attempt& attempt);
    void watchQuota(const Attempt& attempt);
    /// Those that rest on which attempts belong to one call.
    void addCallFindings(std::vector<Finding>& findings, const Totals& totals,
                         const Progress& progress) const;
    void addQuotaFindings(std::vector<Finding>& findings, const Totals& totals,
                          const RunNames& names) const;

    struct Promise {
        Instant end;
        /// As Attempt::refusedBy.
        std::uint8_t limit = 0;
    };

    /// For each call that is waiting after a hint.
    std::unordered_map<std::uint32_t, Promise> promises_;
    std::uint64_t retriesAfterHint_ = 0;
    std::uint64_t refusedAfterHint_ = 0;
    std::uint64_t retriesBeforeHint_ = 0;
    bool retryAfterWasEpoch_ = false;

    std::optional<RunEvent::Doubt::Cause> doubt_;

    Losses losses_;
    Patterns patterns_;
    RunEvent::Charges charges_;

    std::uint64_t givenUpWhenThrottled_ = 0;
    std::uint64_t refusedWithQuotaLeft_ = 0;
    /// Those of them that no limit's name explains, and no cost seen so far.
    std::uint64_t refusedWithRoomForCost_ = 0;
    float largestCost_ = 0;
    std::uint64_t acceptedWithQuota_ = 0;
    std::optional<float> firstRemaining_;
    bool remainingMoved_ = false;
    bool remainingLooksRefilled_ = false;
};

} // namespace ratescope
