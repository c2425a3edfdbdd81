#pragma once

#include "core/pacing/learned/Mark.h"

namespace ratescope::learned {

/// A belief may suspect a window of hours. But no wait goes far beyond the longest that has been
/// needed so far, or beyond the server's own hint.
class LongestWait {
public:
    /// `closed` says that the last request was refused.
    Instant after(Instant lastSend, bool closed) const
    {
        if (closed && promised_ > lastSend)
            return promised_;
        const auto pause = std::max(longestPause_, closed ? lastSend - lastSuccess_ : 0s);
        return lastSend + std::max(scaled(pause, growth), alwaysAllowed);
    }

    void handleReply(Instant sent, const Said& said)
    {
        if (said.refused()) {
            promised_ = said.reopens ? said.reopens->latest : Instant{};
        } else if (sent > lastSuccess_) {
            longestPause_ = std::max(longestPause_, sent - lastSuccess_);
            lastSuccess_ = sent;
        }
    }

private:
    static constexpr double growth = 1.5;
    static constexpr Duration alwaysAllowed = 2s;

    Instant lastSuccess_;
    /// Between two successes.
    Duration longestPause_{};
    Instant promised_;
};

} // namespace ratescope::learned
