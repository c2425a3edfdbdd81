#pragma once

#include "core/probe/LimitSearch.h"
#include "core/probe/Stage.h"
#include "core/probe/plan/PlanRunner.h"

#include <map>

namespace ratescope {

/// Finds the limits on one request from its refusals, tests each, and holds just under them all.
/// Given limits by an earlier stage, it begins with the hold.
class SearchStage final : public Stage {
public:
    explicit SearchStage(const Random& random, std::shared_ptr<const Demand> demand = {});

    bool review(const Situation& situation, ProbeFindings& findings) override;

    bool hasMoreToSend() const override { return runner_.hasMoreToSend(); }
    Instant nextDue(const ProbeBudget& budget) const override;
    std::shared_ptr<const Demand> handleSent(Instant now, std::uint32_t call,
                                             const ProbeBudget& budget) override;
    void handleReply(const Attempt& attempt, const Reply& reply) override;
    void abandonRound() override { runner_.abandon(); }

private:
    std::shared_ptr<const Demand> demand_;
    Random random_;
    std::optional<LimitSearch> search_;
    PlanRunner runner_;
    std::map<std::uint32_t, std::size_t> stepOfCall_;
    Instant volleyAt_;
};

} // namespace ratescope
