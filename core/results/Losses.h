#pragma once

#include "core/attempts/Attempt.h"

#include <map>
#include <vector>

namespace ratescope {

/// The calls that failed in one way.
struct Loss {
    std::uint64_t calls = 0;
    /// The last attempt of the first of them, and its place among the run's, from zero.
    Attempt first;
    std::uint64_t firstRow = 0;
};

/// Sorts the calls that failed by how they ended.
class Losses {
public:
    /// Takes every attempt.
    void add(const Attempt& attempt)
    {
        if (failsCall(attempt.reason))
            ++kinds_
                  .try_emplace({attempt.reason, attempt.status, attempt.fault},
                               Loss{0, attempt, row_})
                  .first->second.calls;
        ++row_;
    }

    std::vector<Loss> mostFirst() const
    {
        std::vector<Loss> losses;
        losses.reserve(kinds_.size());
        for (const auto& kind : kinds_)
            losses.push_back(kind.second);
        std::ranges::stable_sort(losses, std::greater(), &Loss::calls);
        return losses;
    }

private:
    std::map<std::tuple<Reason, std::uint16_t, Fault>, Loss> kinds_;
    std::uint64_t row_ = 0;
};

} // namespace ratescope
