#pragma once

#include "core/probe/stages/Expectation.h"
#include "core/probe/stages/Headroom.h"
#include "core/probe/stages/VolleyStage.h"

namespace ratescope {

/// Checks one stated limit on concurrency. It sends ever more at once until one is refused. Then,
/// several times, a crowd takes all the places, one more request comes late in their work, and a
/// second crowd just after it. A rate would let the one through, or refuse the other.
class CrowdStage final : public VolleyStage {
public:
    CrowdStage(Expectation expected, const Limits& all);

    bool review(const Situation& situation, ProbeFindings& findings) override;
    bool waitsOutLongHints() const override { return false; }

private:
    void handleVolley(std::span<const Attempt> attempts) override;
    void sendNext(Instant now);

    Expectation expected_;
    Headroom others_;
    bool hasBegun_ = false;
    bool isDone_ = false;
    std::size_t accepted_ = 0;
    /// Known from the first refusal on.
    std::optional<std::size_t> places_;
    int crowds_ = 0;
    std::vector<Attempt> judged_;
};

} // namespace ratescope
