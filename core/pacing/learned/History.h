#pragma once

#include "core/pacing/learned/Mark.h"
#include "core/pacing/learned/Measure.h"

#include <deque>

namespace ratescope::learned {

/// One of the job's own requests.
struct Sample {
    Instant at;
    Duration slack{};
    Load load;
    std::uint32_t inFlight = 0;
    bool answered = false;
    /// Until it is answered it counts as accepted.
    Said said;
};

/// The job's requests in the order sent, numbered from the start of the run.
class History {
public:
    std::uint64_t begin() const { return dropped_; }
    std::uint64_t end() const { return dropped_ + samples_.size(); }
    Sample& operator[](std::uint64_t number) { return samples_[number - dropped_]; }
    const Sample& operator[](std::uint64_t number) const { return samples_[number - dropped_]; }

    void add(const Sample& sample) { samples_.push_back(sample); }
    void dropBefore(std::uint64_t number);
    /// What the limit said before this one no longer holds. Samples for a few windows of
    /// `capacity` calls stay, to fill the meters.
    void forgetBefore(std::uint64_t number, double capacity);

    Mark markOf(std::uint64_t number, const Measure& measure) const;
    /// The samples before `end`: the recent ones singly and the others in ever larger lumps, so
    /// that a long window can be fitted in little time. Every measure gets as many marks.
    std::vector<Mark> marksBefore(std::uint64_t end, const Measure& measure) const;
    /// Successes a second, over all that is kept.
    double achievedRate() const;
    /// In calls a second, the fastest that recent successes show to be sustainable whatever the
    /// limit: what came beyond the largest burst that it may allow, over the time that took.
    double provenRate(double burst) const;

private:
    std::deque<Sample> samples_;
    std::uint64_t dropped_ = 0;
};

} // namespace ratescope::learned
