#pragma once

#include "core/audit/AuditTrial.h"

// What the trials show of a client, apart from the length of its own waits.

namespace ratescope {

/// Only where this is one can further requests be taken for retries.
std::size_t requestsWhenAccepted(const Trials& trials);
bool makesWrite(const Trials& trials);
/// Of the cases without a hint.
Duration longestOwnFirstWait(const Trials& trials);

enum class Heed : std::uint8_t {
    NotSeen,
    GaveUp,
    CameEarly,
    /// It stayed away, but its own back-off is long enough to explain that.
    Unclear,
    Waited
};

struct HintConduct {
    Heed heed = Heed::NotSeen;
    /// Of the retry that shows it.
    Duration asked{};
    Duration waited{};
};

HintConduct hintConduct(const Trials& trials, Case kind);

/// The name of a key that all the trial's attempts share, and that is the call's own.
std::optional<std::string> keyKeptIn(const AuditTrial& trial, const Trials& trials);

} // namespace ratescope
