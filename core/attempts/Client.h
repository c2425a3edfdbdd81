#pragma once

#include "core/attempts/Attempt.h"
#include "core/attempts/RunEvent.h"
#include "core/limits/Demand.h"

#include <functional>
#include <vector>

namespace ratescope {

/// An order to put one request on the wire now.
struct Send {
    /// Names the call while it is under way. Small, and reused once the call has ended.
    std::uint32_t slot = 0;
    std::uint32_t call = 0;
    /// From 1.
    std::uint16_t number = 1;
    bool withIdempotencyKey = false;
    Instant due;
    Duration timeout{};
    /// Null for a request with no name and no cost. Read it through demandOf().
    std::shared_ptr<const Demand> demand;
};

const Demand& demandOf(const Send& send);

/// What came of a Send.
struct Reply {
    enum class Sequel : std::uint8_t {
        None,
        /// The driver has a redirect that it is willing to follow.
        Redirect,
        /// The OAuth 2 token was refused, and the next request will carry a newer one.
        NewToken,
    };

    Instant sent;
    Instant ended;
    std::uint16_t status = 0;
    Fault fault = Fault::None;
    Delivery delivery = Delivery::Answered;
    Protocol protocol = Protocol::Http1;
    Sequel sequel = Sequel::None;
    Signals signals;
};

struct Progress {
    /// Zero while the number of calls is open, as in a run of fixed duration.
    std::uint64_t planned = 0;
    std::uint64_t started = 0;
    std::uint64_t succeeded = 0;
    std::uint64_t failed = 0;
    /// The calls the traffic's rate asked for by the time the latest one started.
    double asked = 0;
    Instant lastStart;
    /// Why the run ended early, if it did: one of its budgets, or Stopped.
    std::optional<Reason> cutShort;

    std::uint64_t calls() const { return std::max(planned, started); }
    std::uint64_t unfinished() const { return calls() - succeeded - failed; }
    bool operator==(const Progress&) const = default;
};

/// Heavy thinking. The driver runs a Thought away from the sending thread, so it must own its data,
/// and then calls what it returned back on the sending thread.
using Insight = std::function<void(Instant now)>;
using Thought = std::function<Insight()>;

/// A state machine that decides what to send and when. Live runs, simulations and tests drive it
/// alike: pass in what happened, poll until nothing more comes, then sleep until nextWake().
class Client {
public:
    virtual ~Client() = default;

    virtual std::optional<Send> pollSend(Instant now) = 0;
    virtual Thought pollThought() { return {}; }
    virtual std::vector<RunEvent> pollEvents() { return {}; }

    /// Every Send gets one Reply, also after a stop.
    virtual Attempt handleReply(const Send& send, const Reply& reply) = 0;
    virtual void handlePause(Instant now) = 0;
    virtual void handleResume(Instant now) = 0;
    virtual void handleStop(Instant now) = 0;

    /// `never` when only a reply, a thought or the user can change anything.
    virtual Instant nextWake() const = 0;
    virtual bool finished() const = 0;
    virtual Progress progress() const = 0;
};

/// A refusal, a redirect and a request that never left cost nothing.
bool spendsCosts(Outcome outcome, const Reply& reply);

/// The row for a reply, with everything filled in but the decision.
Attempt attemptFor(const Send& send, const Reply& reply);

/// The outcome by status and fault alone, or by all the response's signals.
Outcome plainOutcome(const Reply& reply);
Outcome signalledOutcome(const Reply& reply);

} // namespace ratescope
