#pragma once

#include "app/watch/Passage.h"
#include "app/watch/WatchRun.h"
#include "core/watch/CallTracker.h"
#include "core/watch/Routes.h"
#include "core/watch/Turnstile.h"

namespace ratescope {

/// Takes its requests from the user's own program. The tracker notes what that program does, and
/// the turnstile decides when each request may go on.
class WatchDriver final : public Driver {
public:
    /// Throws if it cannot listen, or cannot start the command.
    WatchDriver(RunPlan plan, Turnstile& turnstile, const WatchSetup& setup, Outputs outputs);

    void applyEdit(const Profile& profile, Instant now) override;

private:
    void launch(const Send& send) override;
    bool isBusy() const override;
    void abortAll() override;
    void handleTick() override;
    void completeBatch(bool isLast) override;

    void handleVisit(const std::shared_ptr<Visit>& visit);
    void handleRefusal(const MessageHead& head, std::uint64_t connection,
                       const std::string& problem);
    Send admit(const Message& request, std::uint64_t connection);
    void handleResult(const Send& send, const Message& request, WireResult result);
    void guardNames(const Signals& signals, const Message& request);
    void handleCommandEnd(int exitCode);
    void stopFor(Reason reason);
    bool hasSpentAttempts() const;

    Turnstile& turnstile_;
    CallTracker tracker_;
    Routes routes_;
    Amounts usualCosts_;
    /// The limits whose units a request's cost is wanted in.
    Limits costedLimits_;
    DemoApi api_;
    std::optional<Duration> timeout_;
    /// Requests that wait or are in flight. Each takes up to two descriptors.
    std::size_t mostUnderWay_;
    std::uint64_t arrivals_ = 0;
    bool sawOnlyWrites_ = true;
    /// The server's names for limits and units, which have been checked for secrets.
    std::set<std::string, std::less<>> guardedNames_;

    Reason stopReason_ = Reason::Stopped;
    /// The client had more to do when the watch ended.
    bool isCutShort_ = false;
    bool commandHasEnded_ = false;

    LoopbackServer server_;
    std::unique_ptr<Upstream> upstream_;
    /// By slot.
    std::unordered_map<std::uint32_t, std::shared_ptr<Passage>> passages_;
    std::unique_ptr<UserCommand> command_;
};

} // namespace ratescope
