#pragma once

#include "app/run/Driver.h"
#include "app/run/RowFeed.h"
#include "app/run/TokenSource.h"

namespace ratescope {

class Engine;

/// Sends the plan's own requests over the real network.
class LiveDriver final : public Driver {
public:
    /// Without `rows`, as in a probe, every call takes the plan's first row, if it has any.
    /// `engine` is the client again, if it is one. No other follows edits.
    LiveDriver(RunPlan plan, Client& client, Outputs outputs, RowFeed* rows, Engine* engine);

    void applyEdit(const Profile& profile, Instant now) override;

private:
    /// What a call under way sends next. After a redirect that is the new place, so that a retry
    /// cannot repeat a write that has been answered.
    using Slot = std::shared_ptr<const WireRequest>;

    bool hasRoom() const override;
    void launch(const Send& send) override;
    bool isBusy() const override { return inFlight_ > 0; }
    void abortAll() override;
    void handleTick() override;
    void completeBatch(bool isLast) override;

    bool carriesToken(const Send& send, const WireRequest& request) const;
    Slot firstRequestOf(const Send& send);
    void handleResult(const Send& send, const std::shared_ptr<const WireRequest>& request,
                      WireResult result);
    void keepDetail(const Send& send, const Attempt& attempt, const WireRequest& request,
                    WireResult result, std::vector<std::string> notes);
    void handleTokenChange();

    Engine* engine_;
    RowFeed* rows_;
    std::vector<Slot> slots_;
    /// By slot, in a job with rows.
    std::vector<RowCall> rowCalls_;
    /// Only the demo API is told a request's name and cost.
    bool tellsDemands_;
    std::size_t inFlight_ = 0;
    std::uint64_t earlierThreadFailures_ = failedThreadStarts();

    /// One for each of the plan's networks.
    std::vector<std::unique_ptr<Transport>> transports_;
    std::unique_ptr<TokenSource> tokens_;
};

} // namespace ratescope
