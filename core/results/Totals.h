#pragma once

#include "core/attempts/Attempt.h"
#include "core/results/Histogram.h"

#include <deque>
#include <map>

namespace ratescope {

/// What a run adds up to. Its size does not grow with the run.
class Totals {
public:
    /// Attempts come in the order they ended.
    void add(const Attempt& attempt);
    /// One that was added while undecided.
    void settle(const Attempt& attempt);

    std::uint64_t count(Outcome outcome) const
    {
        return outcomes_[static_cast<std::size_t>(outcome)];
    }
    std::uint64_t count(Delivery delivery) const
    {
        return deliveries_[static_cast<std::size_t>(delivery)];
    }
    std::uint64_t count(Reason reason) const { return reasons_[static_cast<std::size_t>(reason)]; }
    double throttledShare() const;
    /// The mean over calls of their waits between attempts.
    Duration waitPerCall() const
    {
        return waited / std::max<std::int64_t>(static_cast<std::int64_t>(calls), 1);
    }
    /// The place of the first throttled request among those sent, from 1.
    std::optional<std::uint64_t> firstRefusal() const;

    /// In a probe, a refusal is a measurement and loses no call.
    bool isOfProbe() const { return count(Reason::Measured) > 0; }

    /// Those that made an attempt.
    std::uint64_t calls = 0;
    std::uint64_t attempts = 0;
    std::uint64_t retries = 0;
    std::uint64_t refusalsWithoutHint = 0;
    /// By status, with zero for no response.
    std::map<std::uint16_t, std::uint64_t> statuses;
    /// By Attempt::refusedBy, so the first counts those whose limit is not known.
    std::vector<std::uint64_t> refusalsByLimit;
    /// By the places of Attempt::costs.
    std::array<double, maxCostUnits> costs{};
    Duration waited{};
    Instant lastEnd;
    /// Of answered attempts only.
    Histogram latency;
    Histogram queued;
    /// Of calls that succeeded.
    Histogram callTime;

private:
    void addDecision(const Attempt& attempt);
    void addRefusal(const Attempt& attempt);
    void trackFirstRefusal(const Attempt& attempt);

    std::array<std::uint64_t, namesOf(Outcome{}).size()> outcomes_{};
    std::array<std::uint64_t, namesOf(Delivery{}).size()> deliveries_{};
    std::array<std::uint64_t, namesOf(Reason{}).size()> reasons_{};

    /// Replies overtake each other, so the latest sends are kept to place a refusal among them.
    std::deque<Instant> recentSends_;
    std::uint64_t sentBeforeRefusal_ = 0;
    Instant firstRefusalSent_ = never;
};

} // namespace ratescope
