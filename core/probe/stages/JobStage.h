#pragma once

#include "core/probe/stages/SharingStage.h"

namespace ratescope {

/// One of a job's requests, with its share of the calls.
struct JobRequest {
    std::shared_ptr<const Demand> demand;
    double share = 1;
};

/// Finds the limits of a job of several requests. It probes each in turn, starting from the limits
/// that it is known to share, and then asks which others share each new limit.
class JobStage final : public Stage {
public:
    /// The stages that probe one request, which may be handed limits that are known to cover it.
    using StageMaker = std::function<Stages(const JobRequest&, bool knowsLimits)>;

    JobStage(std::vector<JobRequest> requests, StageMaker makeStages)
        : requests_(std::move(requests)), makeStages_(std::move(makeStages))
    {
    }

    bool review(const Situation& situation, ProbeFindings& findings) override;

    bool hasMoreToSend() const override { return current().hasMoreToSend(); }
    Instant nextDue(const ProbeBudget& budget) const override { return current().nextDue(budget); }
    std::shared_ptr<const Demand> handleSent(Instant now, std::uint32_t call,
                                             const ProbeBudget& budget) override
    {
        return current().handleSent(now, call, budget);
    }
    void handleReply(const Attempt& attempt, const Reply& reply) override
    {
        current().handleReply(attempt, reply);
    }
    void abandonRound() override { current().abandonRound(); }
    bool waitsOutLongHints() const override { return current().waitsOutLongHints(); }

private:
    Stage& current() const { return stages_.empty() ? *sharing_.front() : *stages_.front(); }

    void beginRequest(const Situation& situation);
    /// These two say whether there is another round.
    bool reviewRequest(Situation situation);
    bool reviewSharing(const Situation& situation);
    void endRequest();
    void publish(ProbeFindings& findings) const;

    std::vector<JobRequest> requests_;
    StageMaker makeStages_;
    /// How many have been begun.
    std::size_t begun_ = 0;

    Stages stages_;
    /// What the stages of the request under way have found, and where its part of the probe begins.
    ProbeFindings own_;
    std::size_t firstAttempt_ = 0;
    Instant start_;

    std::vector<std::shared_ptr<SharingStage>> sharing_;
    /// Each limit here names the requests that it covers.
    ProbeFindings job_;
};

} // namespace ratescope
