#pragma once

#include "core/pacing/learned/Mark.h"

namespace ratescope::learned {

/// An even pace that needs no model, for a limit that others use too. A cycle runs from one
/// reopening to the next. Each begins a little under the rate that the last one achieved, and
/// speeds up until a request is refused.
class SteadyPace {
public:
    /// `rate` is the first to try.
    SteadyPace(Instant now, double rate);

    /// Calls a second.
    double rateAt(Instant at) const;
    Instant nextAfter(Instant lastSend) const;

    void handleReply(Instant sent, const Said& said);

private:
    void reopen(Instant at);

    double base_;
    /// The best rate achieved of late.
    double best_ = 0;
    double lastAchieved_;
    /// The least that the next cycle is planned to have.
    double cycleCalls_;
    /// In seconds.
    double cycleTime_;
    Instant reopenedAt_;
    /// Several cycles that are too short to measure count as one.
    Instant countingSince_;
    double accepted_ = 0;
    std::optional<Instant> closedSince_;
    /// When the server said that there would be room.
    Instant promised_;
};

} // namespace ratescope::learned
