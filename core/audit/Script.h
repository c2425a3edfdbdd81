#pragma once

#include "core/audit/AuditTrial.h"

// What the audit's server answers.

namespace ratescope {

/// Longer than nearly any client's own first wait.
inline constexpr Duration usualHint = 4s;
/// From the second refusal on. It is short, to show whether a hint replaces the back-off.
inline constexpr Duration laterHint = 1s;

struct ScriptedAnswer {
    /// Zero closes the connection in place of an answer.
    std::uint16_t status = 0;
    Headers headers;
    std::string body;
    /// Until the time that its hint names.
    Duration asked{};
};

std::uint16_t statusOf(Case kind);

/// Whether the trial's first retry gets 200. It then says nothing of when the client gives up.
bool acceptsRetry(const AuditTrial& trial);

/// To the next attempt of the trial.
ScriptedAnswer nextAnswer(const AuditTrial& trial, WallTime now);
ScriptedAnswer plainAnswer(std::uint16_t status, WallTime now);

/// "429 with a hint as a date"
std::string describeCase(Case kind, bool isWrite);

} // namespace ratescope
