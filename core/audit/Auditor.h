#pragma once

#include "core/audit/Script.h"

namespace ratescope {

/// With the time that ending its programs can take, an audit stays under 45 s.
inline constexpr Duration usualAuditTime = 40s;
/// In less, not even the usual hint could be waited out.
inline constexpr Duration shortestAuditTime = 10s;
inline constexpr Duration longestAuditTime = 1h;
inline constexpr std::size_t mostTrialsAtOnce = 24;
inline constexpr std::size_t mostAttemptsInTrial = 300;

/// Decides which trials to run, and answers their requests. Its driver runs the program once for
/// each, passes in what happens, and polls several times a second.
///
/// The program first runs alone, against a server that accepts it. So one that calls some other
/// address does that only once.
class Auditor {
public:
    explicit Auditor(Duration timeLimit = usualAuditTime) : timeLimit_(timeLimit) {}

    // Trials are named by their index.
    std::optional<std::size_t> pollStart(Instant now);
    std::optional<std::size_t> pollStop(Instant now);

    ScriptedAnswer handleRequest(std::size_t index, const SeenRequest& request, Instant now,
                                 WallTime date);
    /// Every trial gets one, also after a stop.
    void handleExit(std::size_t index, int exitCode) { trials_[index].exitCode = exitCode; }
    void handleStop() { timeLimit_ = 0s; }

    bool finished(Instant now) const;
    const Trials& trials() const { return trials_; }

private:
    bool isOver(Instant now) const;
    bool hasRoom(Instant now) const;
    std::optional<AuditTrial> nextTrial(Instant now) const;
    std::optional<AuditTrial> longerHint(Case kind, Instant now) const;
    std::optional<AuditTrial> repeatForWaits(Instant now) const;

    Duration timeLimit_;
    Trials trials_;
    /// A hash of the method and path that each trial began with.
    std::vector<std::size_t> calls_;
};

} // namespace ratescope
