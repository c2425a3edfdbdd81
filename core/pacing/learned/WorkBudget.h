#pragma once

#include <algorithm>
#include <cstdint>

namespace ratescope::learned {

/// Bounds the cost of fits, in marks replayed, so that a simulation's time grows no faster than
/// its calls and clients.
class WorkBudget {
public:
    /// A longer job has more marks to replay, and more to gain.
    explicit WorkBudget(double calls)
        : forSearch_(
              static_cast<std::int64_t>(std::clamp(perCallSquared * calls * calls, least, most))),
          left_(searchesSaved * forSearch_)
    {
    }

    bool allowsFit() const { return left_ > 0; }
    /// What one search for fresh shapes may take.
    std::int64_t forSearch() const { return forSearch_; }

    void handleRequest() { left_ = std::min(left_ + perRequest, searchesSaved * forSearch_); }
    void handleRefusal() { left_ += forSearch_ / refusalsPerSearch; }
    /// A fit that explains nothing counts for more, as the next is unlikely to do better.
    void spend(std::int64_t work, bool inVain) { left_ -= inVain ? vainFitsCount * work : work; }

private:
    static constexpr double perCallSquared = 3;
    static constexpr double least = 30'000;
    /// Some 10 ms, for which a live run stands still.
    static constexpr double most = 300'000;
    static constexpr std::int64_t searchesSaved = 60;
    static constexpr std::int64_t perRequest = 20;
    static constexpr std::int64_t refusalsPerSearch = 20;
    static constexpr std::int64_t vainFitsCount = 2;

    std::int64_t forSearch_;
    std::int64_t left_;
};

} // namespace ratescope::learned
