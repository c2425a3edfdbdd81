#pragma once

#include "core/pacing/learned/Mark.h"

namespace ratescope::learned {

/// From a refusal to the next success. However wrong the beliefs, tries come ever more rarely, and
/// not before the server's hint.
class ClosedDoor {
public:
    /// The first refusal, while it is closed.
    std::optional<Instant> since() const { return since_; }
    Instant nextTry() const { return nextTry_; }

    /// `sparing` says that tries are scarce, or that there is no belief to time them.
    void handleRefusal(Instant sent, Instant ended, const Said& said, bool sparing)
    {
        const auto since = since_.value_or(ended);
        since_ = since;
        const auto closedFor = std::max<Duration>(sent - since, 0s);
        const auto wait = sparing
                              ? closedFor + firstBlindWait
                              : closedFor / triesPerDoubling + (sent >= since ? shortestWait : 0ms);
        auto next = sent + std::min(wait, longestBlindWait);
        if (said.reopens)
            next = std::max(std::min(next, said.reopens->latest), said.reopens->earliest);
        nextTry_ = std::max(nextTry_, next);
    }

    void handleSuccess(Instant sent)
    {
        if (sent >= since_)
            since_.reset();
    }

private:
    static constexpr int triesPerDoubling = 10;
    static constexpr Duration shortestWait = 50ms;
    static constexpr Duration firstBlindWait = 250ms;
    static constexpr Duration longestBlindWait = 60s;

    std::optional<Instant> since_;
    Instant nextTry_;
};

} // namespace ratescope::learned
