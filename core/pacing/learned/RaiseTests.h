#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace ratescope {

/// Success tells a careful client nothing about room it never tries. So now and then requests go
/// early, one at a time, until one is refused: often while that finds room, rarely once it
/// does not.
class RaiseTests {
public:
    /// `lagging` says that there is reason to think the pace too slow.
    bool isDue(bool lagging) const
    {
        return !slot_ && (underWay_ || successes_ >= (lagging ? patience_ : interval_));
    }

    bool isUnderWay() const { return slot_ || underWay_; }

    /// `daring` says that the request was expected to be refused.
    void handleTestSent(std::uint32_t slot, bool daring)
    {
        slot_ = slot;
        daring_ = daring;
    }

    void handleReply(std::uint32_t slot, bool refused)
    {
        const bool wasTest = slot_ == slot;
        if (wasTest)
            slot_.reset();
        if (!refused) {
            ++successes_;
            underWay_ = underWay_ || wasTest;
            passed_ += wasTest && daring_ ? 1 : 0;
            return;
        }
        if (passed_ > 1) {
            interval_ = std::max(interval_ / 4, shortest);
            patience_ = leastPatience;
        } else if (wasTest) {
            (successes_ < interval_ ? patience_ : interval_) *= 2;
            interval_ =
                std::min(interval_, mishaps_ > mishapsWhileLearning ? longestWhenShared : longest);
            patience_ = std::min(patience_, interval_);
            mishaps_ -= mishaps_ > 0 && ++testsFailed_ % 3 == 0 ? 1 : 0;
        } else if (successes_ > leastPatience && ++mishaps_ > mishapsWhileLearning) {
            // Someone else is using the limit, so the room there is comes and goes.
            interval_ = std::max(interval_ / 3, shortest);
        }
        successes_ = 0;
        passed_ = 0;
        underWay_ = false;
    }

private:
    static constexpr std::uint32_t leastPatience = 3;
    static constexpr std::uint32_t shortest = 10;
    static constexpr std::uint32_t mishapsWhileLearning = 5;
    static constexpr std::uint32_t longest = 1000;
    static constexpr std::uint32_t longestWhenShared = 30;

    /// Both in successes since the last refusal.
    std::uint32_t interval_ = 120;
    std::uint32_t patience_ = leastPatience;
    std::uint32_t successes_ = 0;
    bool underWay_ = false;
    /// Daring tests that have succeeded since then.
    std::uint32_t passed_ = 0;
    /// Times that a request which was no test has been the first refused.
    std::uint32_t mishaps_ = 0;
    /// Every third forgives a mishap, since the limit seems to stand still.
    std::uint32_t testsFailed_ = 0;
    std::optional<std::uint32_t> slot_;
    bool daring_ = false;
};

} // namespace ratescope
