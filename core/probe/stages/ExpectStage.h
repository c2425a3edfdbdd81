#pragma once

#include "core/evidence/Range.h"
#include "core/probe/stages/Expectation.h"
#include "core/probe/stages/Headroom.h"
#include "core/probe/stages/VolleyStage.h"

namespace ratescope {

/// Checks one stated rate. It spends all there is, and then for two windows asks now and again and
/// takes whatever has come back. Meanwhile it keeps within the other stated limits.
class ExpectStage final : public VolleyStage {
public:
    ExpectStage(Expectation expected, const Limits& all);

    bool review(const Situation& situation, ProbeFindings& findings) override;
    bool waitsOutLongHints() const override { return false; }

private:
    void handleVolley(std::span<const Attempt> attempts) override;
    bool isSlow() const;
    void comb(Instant now);
    void planPolls(Instant opened, Instant now);
    void sendNext(Instant now, bool wasRefused);

    Expectation expected_;
    Headroom others_;
    bool isAlone_;
    /// What the longer limits leave for polls, should they count refusals.
    double spareCalls_ = unbounded;

    /// How many of the probe's attempts came before this stage's.
    std::optional<std::size_t> earlier_;
    /// When this limit's first window opened, which an earlier check may have done.
    std::optional<Instant> opened_;
    std::deque<Instant> polls_;
    bool isPolling_ = false;
    bool isDone_ = false;
    std::size_t volleySize_ = 1;
    std::size_t accepted_ = 0;
    /// Since the last poll.
    std::size_t taken_ = 0;
    /// How long the last volley took.
    Duration volleyTime_{};
};

} // namespace ratescope
