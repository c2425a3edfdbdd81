#pragma once

#include <algorithm>
#include <cstdint>

namespace ratescope::learned {

/// Bounds the cost of fits, in marks replayed, so that a simulation's time grows no faster than
/// its calls and clients.
class WorkBudget {
public:
    /// A longer job has more fits, and each has more marks.
    explicit WorkBudget(double calls)
        : full_(static_cast<std::int64_t>(std::clamp(perCallSquared * calls * calls, least, most))),
          left_(full_)
    {
    }

    bool allowsFit() const { return left_ > full_ / refusalsToRefill * refusalsPerFit; }
    /// What one search for fresh shapes may take.
    std::int64_t forSearch() const { return std::max<std::int64_t>(left_, 0) / searchesAhead; }

    void handleRequest() { left_ = std::min(left_ + perRequest, full_); }
    void handleRefusal() { left_ += full_ / refusalsToRefill; }
    void spend(std::int64_t work) { left_ -= work; }

private:
    static constexpr double perCallSquared = 40;
    static constexpr double least = 300'000;
    static constexpr double most = 6'000'000;
    static constexpr std::int64_t perRequest = 20;
    static constexpr std::int64_t refusalsToRefill = 500;
    static constexpr std::int64_t refusalsPerFit = 8;
    static constexpr std::int64_t searchesAhead = 8;

    std::int64_t full_;
    std::int64_t left_;
};

} // namespace ratescope::learned
