#pragma once

#include "core/base/Time.h"
#include "core/limits/Demand.h"

#include <deque>
#include <map>

namespace ratescope {

/// The calls that are due but wait for a gate. The one that has waited longest goes first. A call
/// that a gate is open to may pass one that it is shut to, but only a few may do so at its expense.
class HeldCalls {
public:
    /// When the gates open for a demand.
    using Opening = std::function<Instant(const Demand&)>;

    /// How many may pass a call at its expense: enough to fill what a dear call leaves of a window.
    static constexpr std::size_t mostPasses = 8;

    explicit HeldCalls(Opening opening) : opening_(std::move(opening)) {}

    bool empty() const { return lines_.empty(); }
    /// When take() will have a call.
    Instant opensAt() const;

    /// The demand must outlive the call's wait.
    void add(std::uint32_t slot, const Demand& demand);
    /// The slot of the call to send now.
    std::optional<std::uint32_t> take(Instant now);
    /// The gates have been told of that call.
    void handleSend();
    /// Takes out the calls whose slots pass the test.
    std::vector<std::uint32_t> takeAll(const std::function<bool(std::uint32_t)>& test);

private:
    struct Held {
        /// Lower for one that has waited longer.
        std::uint64_t turn;
        std::uint32_t slot;
        const Demand* demand;
    };

    /// The calls of one request.
    struct Line {
        std::deque<Held> calls;
        /// By request, how many calls have passed the first at its expense.
        std::map<std::uint16_t, std::size_t> passes;
        /// When the first could have gone, before the latest call passed it.
        std::optional<Instant> opening;
    };

    /// Calls `visit` with each call that may be the next to go.
    template <class Visit>
    void forEachCandidate(Visit visit) const;
    bool mustYield(const Held& call) const;

    Opening opening_;
    std::map<std::uint16_t, Line> lines_;
    std::uint64_t turns_ = 0;
    const Demand* passer_ = nullptr;
};

} // namespace ratescope
