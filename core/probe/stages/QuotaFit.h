#pragma once

#include "core/probe/ProbeFindings.h"
#include "core/probe/stages/StorySearch.h"

namespace ratescope {

/// The limiters under which a quota would have fallen and risen as it did. Each is tried by
/// replaying the requests against it.
class QuotaFit {
public:
    /// Takes in the track's latest readings.
    void update(const QuotaTrack& track);

    bool empty() const { return survivors_.empty(); }
    /// In seconds. A bucket's is the time it takes to fill.
    Range window() const { return windowsOf(survivors_); }
    bool hasOneAlgorithm() const;
    /// Whether any of them gives room back a little at a time.
    bool mayRefillSmoothly() const;
    /// False if it fits only by taking the advertised resets for false.
    bool heedsResets() const;
    /// When each expects a good part of the quota back if nothing more is sent, from the soonest.
    std::vector<Instant> rises() const;

    /// Not for an empty fit.
    ProbedLimit limit(const QuotaTrack& track) const;

private:
    Survivors survivors_;
};

/// What the headers say, with nothing tested. Nothing if they tell no period.
std::optional<ProbedLimit> advertisedLimitOf(const QuotaTrack& track);

} // namespace ratescope
