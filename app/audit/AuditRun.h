#pragma once

#include "app/platform/UserCommand.h"
#include "core/audit/Audit.h"

namespace ratescope {

struct AuditOutcome {
    Audit audit;
    Duration elapsed{};
    /// The end of what the program printed in a run that sent no request, safe for a terminal.
    std::string output;
};

/// Called several times a second with the trials so far. False asks for the audit to stop.
using TrialWatcher = std::function<bool(const Trials&, Duration elapsed)>;

/// Runs the command for each trial, against a loopback server of its own, on this thread. It
/// returns when none of the processes is left, with nothing if it was stopped. Throws as
/// UserCommand and LoopbackServer do.
std::optional<AuditOutcome> runAudit(const UserCommand::Setup& command, Duration timeLimit,
                                     const TrialWatcher& watcher);

} // namespace ratescope
