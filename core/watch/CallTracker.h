#pragma once

#include "core/attempts/RunBatch.h"
#include "core/watch/Sighting.h"

#include <set>
#include <unordered_map>

namespace ratescope {

/// Groups a watched client's attempts into calls. It decides nothing: a failed attempt is
/// undecided until the client comes back, or has stayed away for so long that it has given up.
class CallTracker {
public:
    struct Place {
        std::uint32_t call = 0;
        std::uint16_t number = 1;
    };

    /// How long a client may stay away, beyond the server's hint and a doubling of its last wait.
    static constexpr Duration patience = 60s;
    /// Of more calls than this between attempts, the most overdue is taken as given up.
    static constexpr std::size_t mostWaiting = 100'000;

    Place handleArrival(Instant now, const Sighting& sighting);
    /// Gives the attempt its reason. Call it once for each row of the run, in order.
    void handleEnd(Attempt& attempt);
    void handleClose(std::uint64_t connection);
    /// No more will arrive. With `cutShort`, the client was not left to finish.
    void handleStop(std::optional<Reason> cutShort);

    /// Gives the batch the progress, and all that has come to light since the last one.
    void complete(RunBatch& batch, Instant now);
    bool isGuessing() const { return doubts_.contains(RunEvent::Doubt::Cause::OverlappingCalls); }

private:
    /// The calls of one identity.
    struct Lookalikes {
        /// Those between attempts, by the attempts made and then by call.
        std::set<std::pair<std::uint16_t, std::uint32_t>> waiting;
        std::uint32_t inFlight = 0;
        /// Open connections whose last request was one of these.
        std::uint32_t connections = 0;
        std::uint64_t calls = 0;
        bool overlapped = false;
        /// A request has been taken for a retry only because it looks the same.
        bool joinedByLooks = false;
    };

    struct Call {
        std::uint64_t identity = 0;
        std::uint16_t attempts = 0;
        Instant firstSent = never;
        Duration lastWait{};
        /// While it waits: its undecided attempt, that attempt's row, and when it counts as lost.
        Attempt last;
        std::uint64_t row = 0;
        Instant overdueAt;
    };

    struct LastUse {
        std::uint64_t identity = 0;
        std::uint32_t call = 0;
    };

    /// The waiting call that the request continues, or zero.
    std::uint32_t callToJoin(const Lookalikes& alike, const Sighting& sighting) const;
    void weighDoubts(Instant now, Lookalikes& alike, const Sighting& sighting, bool isRetry);
    void raise(Instant now, RunEvent::Doubt::Cause cause);
    /// Ends the call's wait and, unless the reason is a retry, the call.
    void settle(std::uint32_t id, Reason reason, MaybeDuration wait = {});
    void countEnd(std::uint32_t id, Reason reason);
    void forgetIdle();

    std::unordered_map<std::uint64_t, Lookalikes> lookalikes_;
    std::size_t forgetAt_ = 0;
    std::unordered_map<std::uint32_t, Call> calls_;
    std::set<std::pair<Instant, std::uint32_t>> byOverdue_;
    std::unordered_map<std::uint64_t, LastUse> connections_;

    std::uint64_t rows_ = 0;
    Progress progress_;
    std::set<RunEvent::Doubt::Cause> doubts_;
    decltype(RunBatch::settled) settled_;
    std::vector<RunEvent> events_;
};

} // namespace ratescope
