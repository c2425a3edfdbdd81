#pragma once

#include "core/attempts/ProbeEnding.h"
#include "core/base/Time.h"

#include <cstdint>
#include <string>
#include <variant>

namespace ratescope {

/// Something other than an attempt that belongs on a run's time axis. describeEvent() puts it into
/// words, which are for people only.
struct RunEvent {
    /// Settings were changed during the run.
    struct Edit {
        /// "base 40ms → 170ms"
        std::string changes;
        bool operator==(const Edit&) const = default;
    };

    /// A call's deadline passed while it waited, so no attempt shows its end.
    struct MissedDeadline {
        std::uint32_t call = 0;
        bool operator==(const MissedDeadline&) const = default;
    };

    /// The first Retry-After that held an epoch time where a delay belongs.
    struct EpochRetryAfter {
        bool operator==(const EpochRetryAfter&) const = default;
    };

    /// How many writes the demo API carried out, for how many calls.
    struct Charges {
        std::uint64_t charges = 0;
        std::uint64_t calls = 0;
        bool operator==(const Charges&) const = default;
    };

    struct ProbeEnd {
        ProbeEnding ending = ProbeEnding::Settled;
        /// What it found, as SPECs and in words, a line each. Recordings of 0.3 have neither.
        std::string limits;
        std::string answer;
        bool operator==(const ProbeEnd&) const = default;
    };

    /// A watched client's attempts cannot be grouped into calls for certain.
    struct Doubt {
        enum class Cause : std::uint8_t {
            /// Calls that look the same follow each other, so a retry may be a new call.
            IdenticalCalls,
            /// They are under way together, so the grouping is a guess.
            OverlappingCalls,
        };

        Cause cause = Cause::IdenticalCalls;
        bool operator==(const Doubt&) const = default;
    };

    /// The watched command has ended by itself.
    struct CommandEnd {
        std::uint32_t exitCode = 0;
        bool operator==(const CommandEnd&) const = default;
    };

    /// A stretch in which nothing could be sent.
    struct Hold {
        enum class Cause : std::uint8_t { Paused, Breaker, QuotaSpent, SharedPause, Hint, Token };

        Cause cause = Cause::Paused;
        Duration length{};
        bool operator==(const Hold&) const = default;
    };

    /// The pace from here on. Zero means that pacing has ended.
    struct Pace {
        double perSecond = 0;
        bool operator==(const Pace&) const = default;
    };

    /// The room left from here on. Each pair of source and limit is a series of its own.
    struct Level {
        enum class Source : std::uint8_t {
            /// The true level, known only of the demo API and in simulations.
            Server,
            /// What the responses say of a quota.
            Advertised,
            RetryBudget,
        };

        Source source = Source::Server;
        /// The name of the limit or quota, if it has one.
        std::string limit;
        /// From 0, spent, to 1.
        double share = 0;
        bool operator==(const Level&) const = default;
    };

    using What = std::variant<Edit, MissedDeadline, EpochRetryAfter, Charges, ProbeEnd, Doubt,
                              CommandEnd, Hold, Pace, Level>;

    Instant at;
    What what;

    /// Null if it is of another type.
    template <class Type>
    const Type* as() const
    {
        return std::get_if<Type>(&what);
    }

    /// A moment that charts mark and logs list: neither a stretch nor a point of a series.
    bool isMarker() const { return !as<Hold>() && !as<Pace>() && !as<Level>(); }
    Instant end() const
    {
        const auto* hold = as<Hold>();
        return hold ? at + hold->length : at;
    }

    bool operator==(const RunEvent&) const = default;
};

constexpr auto namesOf(RunEvent::Doubt::Cause)
{
    return names("identical-calls", "overlapping-calls");
}

constexpr auto namesOf(RunEvent::Hold::Cause)
{
    return names("paused", "breaker", "quota-spent", "shared-pause", "hint", "token");
}

constexpr auto namesOf(RunEvent::Level::Source)
{
    return names("server", "advertised", "retry-budget");
}

} // namespace ratescope
