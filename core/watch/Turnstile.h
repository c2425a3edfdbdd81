#pragma once

#include "core/engine/Gates.h"

#include <list>
#include <map>

namespace ratescope {

/// Holds a watched client's requests until the policy's gates let them go, in the order in which
/// they came. That is all that RateScope decides for such a client: it never retries.
class Turnstile final : public Client {
public:
    Turnstile(const Policy& policy, Limits known);

    /// Returns the order that pollSend() will give, with its slot filled in.
    Send handleArrival(Send send);
    void handleEdit(Instant now, const Policy& policy, const Limits& known);

    std::optional<Send> pollSend(Instant now) override;
    Thought pollThought() override { return gates_.pollThought(); }
    std::vector<RunEvent> pollEvents() override;

    /// Also for a request that is still waiting, which is then never sent.
    Attempt handleReply(const Send& send, const Reply& reply) override;
    void handlePause(Instant now) override;
    void handleResume(Instant now) override;
    void handleStop(Instant now) override;

    Instant nextWake() const override;
    bool finished() const override { return isStopped_; }
    /// What becomes of calls is the client's affair.
    Progress progress() const override { return {}; }

private:
    using Line = std::list<Send>;

    Instant opensFor(const Line& line) const;
    void leaveLine(const Send& send);

    Gates gates_;
    /// By request, since a limit may cover only some. None is empty.
    std::map<std::uint16_t, Line> lines_;
    /// By slot, where a request stands while it waits.
    std::vector<std::optional<Line::iterator>> places_;
    std::vector<std::uint32_t> freeSlots_;
    std::optional<Instant> pausedAt_;
    bool isStopped_ = false;
    std::vector<RunEvent> events_;
};

} // namespace ratescope
