#pragma once

#include "core/probe/diagnosis/ProbedLimit.h"

#include <boost/container/small_vector.hpp>

namespace ratescope {

/// A server may free a place a moment after its answer has left, and its clock may be coarse.
inline constexpr Duration serverLag = 3ms;

/// What a limit surely allows, wherever its windows lie. It has room for a request if fewer than
/// `calls` came within `memory` before it, and also if they have been coming no faster than `calls`
/// to a `window`. With no memory, it counts the calls in flight.
struct SureRoom {
    std::uint32_t calls = 1;
    Duration memory{};
    Duration window{};
};

SureRoom sureRoomOf(const ProbedLimit& known);
/// For a limit that is not yet named: what nearly all of its candidates allow.
SureRoom sureRoomOf(std::span<const Candidate> candidates);

/// The trace as evidence of one more limit: a refusal that any of these others could have caused
/// is excused.
std::vector<Observation> blamedBeyond(std::span<const SureRoom> others, Trace trace);

/// Keeps requests within the sure room of some limits, so that a refusal is none of theirs.
class Leeway {
public:
    Leeway() = default;
    /// Which of the delays in the trace an arrival is allowed.
    enum class Delays : std::uint8_t { Usual, All };
    Leeway(std::span<const SureRoom> limits, Trace trace, Delays delays = Delays::Usual);

    /// When `calls` more could be sent at once, or as many as the limits ever allow.
    Instant opensAt(std::uint32_t calls = 1) const;
    /// When calls can begin that keep to steadyGap(), and never wait.
    Instant opensForPace() const;
    std::optional<std::uint32_t> mostInFlight() const { return mostInFlight_; }
    /// The shortest gap at which calls can go on for ever.
    Duration steadyGap() const;

    void handleSent(Instant now);

private:
    struct Timed {
        SureRoom room;
        /// When the calls so far would be over, had they kept an even pace.
        Instant evenAt;
    };

    Duration gapOf(const SureRoom& limit) const;
    Instant hasRoomAt(const SureRoom& limit, std::uint32_t calls) const;

    boost::container::small_vector<Timed, 2> timed_;
    std::optional<std::uint32_t> mostInFlight_;
    /// By how much two requests can arrive closer together than they were sent.
    Duration jitter_{};
    /// The latest, in order, as far back as any limit counts.
    std::vector<Instant> sent_;
    std::size_t kept_ = 0;
};

} // namespace ratescope
