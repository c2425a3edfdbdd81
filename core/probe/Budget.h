#pragma once

#include "core/probe/FoundLimit.h"

#include <deque>

namespace ratescope {

/// Keeps a probe within its budgets, as the server counts them.
class ProbeBudget {
public:
    /// Room is kept for the `copies` of each request that the network library may send unasked.
    explicit ProbeBudget(const ProbeSettings& settings, std::uint32_t copies = 0);

    /// The earliest time for one more request; `never` until an answer comes, or if none is left.
    /// Each request in flight could turn out to be a refusal, so it holds one in reserve.
    Instant nextAllowed(std::uint32_t inFlight) const;

    Instant nextWithinRate(std::uint32_t inFlight) const;

    void handleSent() { ++requests_; }
    void handleAnswer(Instant ended, bool refused);

    std::uint32_t requests() const { return requests_; }
    std::uint32_t refusals() const { return refusals_; }
    std::uint32_t requestsLeft() const;
    std::uint32_t refusalsLeft() const;
    std::size_t inOneSecond() const { return placesBeside(0); }
    Instant deadline() const { return Instant{settings_.maxTime}; }

private:
    std::size_t placesBeside(std::uint32_t inFlight) const;

    ProbeSettings settings_;
    std::uint32_t copies_;
    std::size_t inOnePeriod_;
    Duration period_;
    std::uint32_t requests_ = 0;
    std::uint32_t refusals_ = 0;
    /// A request may have reached the server as late as its answer came, so that is what counts.
    std::deque<Instant> latestAnswers_;
};

} // namespace ratescope
