#pragma once

#include "core/probe/stages/Headroom.h"
#include "core/probe/stages/VolleyStage.h"

namespace ratescope {

/// Finds which other requests a limit covers. After a rest it spends the limit with the request
/// that it was found on, and then makes each other request: those that are refused share it.
class SharingStage final : public VolleyStage {
public:
    using Request = std::shared_ptr<const Demand>;

    /// `limit` is a place in the findings' limits, and covers only `spender` so far.
    SharingStage(std::size_t limit, Request spender, std::vector<Request> others)
        : limit_(limit), spender_(std::move(spender)), undecided_(std::move(others))
    {
    }

    bool review(const Situation& situation, ProbeFindings& findings) override;
    void handleReply(const Attempt& attempt, const Reply& reply) override;
    bool waitsOutLongHints() const override { return false; }

    /// Those that the probe ended too soon for.
    const std::vector<Request>& undecided() const { return undecided_; }

private:
    void handleVolley(std::span<const Attempt> attempts) override;
    void spend(Instant now);
    void tryNextRequest(Instant now, Duration latency);

    std::size_t limit_;
    Request spender_;
    std::vector<Request> undecided_;
    std::vector<Request> sharing_;

    ProbedLimit found_;
    std::optional<Headroom> others_;
    /// The volley under way holds the first undecided request.
    bool isTrying_ = false;
    /// Its reply advertised the limit as spent, as that of a cheap call may without being refused.
    bool sawItSpent_ = false;
    std::size_t volleySize_ = 1;
    double spent_ = 0;
    int tries_ = 0;
};

/// When all of these limits have their whole capacity back, if nothing more is sent.
Instant restedAt(const Situation& situation, std::span<const ProbedLimit> limits);

} // namespace ratescope
