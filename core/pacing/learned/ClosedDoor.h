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
        brokenHints_ += sent >= hintedAt_ ? 1 : 0;
        if (said.reopens) {
            hintedAt_ = said.reopens->earliest;
            if (brokenHints_ < mostBrokenHints)
                next = std::min(next, said.reopens->latest);
            next = std::max(next, hintedAt_);
        }
        nextTry_ = std::max(nextTry_, next);
    }

    void handleSuccess(Instant sent)
    {
        if (sent < since_)
            return;
        since_.reset();
        hintedAt_ = never;
        brokenHints_ = 0;
    }

private:
    static constexpr int triesPerDoubling = 10;
    /// After so many, a hint no longer shortens a wait. Where refusals count, clients that all
    /// return at each hint would keep each other out for good.
    static constexpr int mostBrokenHints = 3;
    static constexpr Duration shortestWait = 50ms;
    static constexpr Duration firstBlindWait = 250ms;
    static constexpr Duration longestBlindWait = 60s;

    std::optional<Instant> since_;
    Instant nextTry_;
    Instant hintedAt_ = never;
    int brokenHints_ = 0;
};

} // namespace ratescope::learned
