#pragma once

#include "core/attempts/Attempt.h"
#include "core/limits/LimitSet.h"

#include <span>

namespace ratescope {

/// Keeps a stage's requests well within some limits while it tests another.
class Headroom {
public:
    Headroom(Limits limits, std::shared_ptr<const Demand> demand);

    struct Opening {
        Instant at;
        /// At least one.
        std::size_t calls = 0;
    };
    /// When, from `now` on, the next requests may go, and how many of those wanted.
    Opening next(Instant now, std::size_t wanted) const;
    /// When so many have room together.
    Instant opensFor(Instant now, std::size_t calls) const;
    enum class Counted : std::uint8_t { Unrefused, All };
    void handleAttempts(std::span<const Attempt> attempts, Counted counted = Counted::Unrefused);

private:
    LimitSet limits_;
    std::shared_ptr<const Demand> demand_;
    Instant latest_;
};

} // namespace ratescope
