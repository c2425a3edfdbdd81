#pragma once

#include "core/probe/stages/QuotaFit.h"
#include "core/probe/stages/VolleyStage.h"

namespace ratescope {

/// Names the limits that an API advertises from the fall and rise of what it says remains. Each is
/// then tested by one request too many. It ends at once if nothing is advertised, and leaves to the
/// search whatever the headers do not explain.
class SurveyStage final : public VolleyStage {
public:
    explicit SurveyStage(std::shared_ptr<const Demand> demand) : demand_(std::move(demand)) {}

    bool review(const Situation& situation, ProbeFindings& findings) override;
    void handleReply(const Attempt& attempt, const Reply& reply) override;

private:
    /// What the survey knows of one of the log's tracks.
    struct Study {
        QuotaFit fit;
        /// When it first came into focus.
        std::optional<Instant> since;
        int overdrafts = 0;
        bool isSettled = false;
        bool isGivenUp = false;
    };
    /// What a round does to the quota in focus, in this order.
    struct Round {
        /// Spends it until there is room for only so many calls.
        std::optional<std::uint32_t> drawTo;
        /// One request at each, until the quota has risen.
        std::deque<Instant> peeks;
        /// From then on, sends more than there is room for until one is refused.
        std::optional<Instant> overdrawAt;
    };

    void handleVolley(std::span<const Attempt> attempts) override;
    void study(std::size_t quota, const Situation& situation);
    bool isWithinReach(std::size_t quota, const ProbeBudget& budget) const;
    Round roundFor(std::size_t quota, Instant now);
    /// False if the round has nothing more to send.
    bool sendNext(Instant now);
    std::size_t refilledUnseen() const;
    /// Returns how many it sends.
    std::size_t sendWithinOthers(Instant at, std::size_t count);
    void conclude(ProbeFindings& findings) const;

    const QuotaTrack& focus() const { return log_.tracks()[focus_]; }

    std::shared_ptr<const Demand> demand_;
    QuotaLog log_;
    std::vector<Study> studies_;
    bool hasBegun_ = false;
    std::size_t focus_ = 0;
    Round round_;
    /// Volleys double, so that a limit on concurrency refuses few.
    std::size_t volleySize_ = 1;
    /// The room that the last volley was sent into, and by how much an overdraft goes beyond it.
    std::uint32_t roomBefore_ = 0;
    std::size_t excess_ = 1;
    int rounds_ = 0;
};

} // namespace ratescope
