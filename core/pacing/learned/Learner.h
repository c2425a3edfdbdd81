#pragma once

#include "core/pacing/learned/Belief.h"
#include "core/pacing/learned/History.h"
#include "core/pacing/learned/Refit.h"
#include "core/pacing/learned/Surprises.h"
#include "core/pacing/learned/Timing.h"
#include "core/pacing/learned/WorkBudget.h"

#include <map>

namespace ratescope::learned {

/// Keeps the job's requests, and beliefs about the limits that follow from them.
class Learner {
public:
    static constexpr std::size_t mostLimits = 3;

    /// `calls` is the size of the job, which decides how much thought it is worth. With `only`
    /// there is one limit, in that measure.
    Learner(double calls, std::optional<Measure> only);

    /// The one that binds a long job comes first. None until the first fit.
    const std::vector<BelievedLimit>& limits() const { return limits_; }
    std::uint64_t accepted() const { return accepted_; }
    bool isInFlight(std::uint32_t slot) const
    {
        return slot < numberBySlot_.size() && numberBySlot_[slot];
    }
    std::uint32_t inFlight() const { return inFlight_; }
    const History& history() const { return history_; }
    /// Changes whenever the beliefs have, other than by a success that they all expected.
    std::uint64_t revision() const { return revision_; }
    /// Returns false if a reply may bring the openings forward.
    bool addOpenings(std::size_t limit, const Load& load, const Timing& timing,
                     Outlook& outlook) const;

    /// `isGamble` says that the beliefs are in doubt about it.
    void handleSend(Instant now, std::uint32_t slot, const Load& load, const Timing& timing,
                    bool isGamble);
    /// `load` is what it really took. The send may not have been seen.
    void handleReply(std::uint32_t slot, const Load& load, const Reply& reply, const Said& said,
                     const Timing& timing);
    void handleAdvertised(const Quota& quota);

    /// Whether no belief seems to hold for long.
    bool isBewildered() const
    {
        return surprises_.areTooMany() ||
               (stale_ && !budget_.allowsFit() && surprises_.areRecent());
    }
    /// Only recent requests count from now on.
    void startAfresh();

    /// Whether there is no belief yet, or it has been worn down by what came after its fit.
    bool needsRefit() const;
    bool isFitting() const { return fitting_; }
    /// The Learner must outlive its result.
    Thought startRefit(const Timing& timing);

private:
    void allowForConnecting(std::uint64_t number, Duration latency);
    void settle(Instant now, const Timing& timing);
    void observe(std::uint64_t number);
    void finishRefit(RefitResult result);
    void takeStock();

    History history_;
    /// Samples before this one have been observed.
    std::uint64_t settled_ = 0;
    /// Samples before this one are observed as soon as they are answered.
    std::uint64_t awaited_ = 0;
    /// Those before this one are not waited for.
    std::uint64_t overtaken_ = 0;
    std::vector<std::optional<std::uint64_t>> numberBySlot_;
    std::uint32_t inFlight_ = 0;
    std::uint64_t accepted_ = 0;
    Duration firstLatency_{};
    std::optional<Clues> only_;

    std::vector<Belief> beliefs_;
    /// In the same order.
    std::vector<BelievedLimit> limits_;
    /// Of the job's calls, in each measure of the last fit.
    std::map<Measure, double> meanAmounts_;
    Duration latency_{};
    /// A sample is taken as accepted when it has had no answer for this long.
    Duration patience_ = forever;
    std::uint64_t revision_ = 0;
    std::uint64_t sinceFit_ = 0;
    bool stale_ = false;
    bool surprised_ = false;
    bool fitting_ = false;
    Surprises surprises_;
    WorkBudget budget_;
};

} // namespace ratescope::learned
