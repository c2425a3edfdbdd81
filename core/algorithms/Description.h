#pragma once

#include "core/algorithms/Region.h"

#include <span>

namespace ratescope {

enum class Refill : std::uint8_t { AtRate, ByWindow, OnDeparture };

/// One way in which servers run an algorithm.
struct Variant {
    Alignment alignment = Alignment::FirstRequest;
    bool countsRefusals = false;
    /// The share of all limiters that are taken to be of this kind, before any evidence.
    double prior = 0;
};

/// What a limiter had accepted before a trace began.
struct EarlierUse {
    std::uint32_t requests = 0;
    /// How much earlier than the trace's first window they came.
    Duration before{};
};

/// All that the rest of the program knows about an algorithm. To add one, give it a name in
/// Algorithm, a file that describes it, and a place in descriptionOf().
struct Description {
    Refill refill = Refill::ByWindow;
    /// The first has the alignment that a SPEC gets unless it says otherwise.
    std::span<const Variant> variants;

    /// Each window begins where the last one ended, so there is an alignment to know.
    bool hasBoundaries = false;
    /// Room comes back a little at a time, and keeps until it is taken.
    bool refillsSmoothly = false;
    /// Use from an earlier window fades away slowly. With the right amount of it, such a limiter
    /// can pass for nearly any other for a while.
    bool mimicsOthers = false;

    /// `clockOffset` is as for makeLimiter().
    std::unique_ptr<Limiter> (*make)(const LimiterSpec&, Duration clockOffset) = nullptr;
    /// The bounds, as for narrow(). A limit on concurrency has only its capacity narrowed.
    bool (*narrow)(Region&, const Family&, const Evidence&) = nullptr;
    /// For a limiter of a partly spent family that was found at `witness`. Null if such a
    /// family is considered only once its earlier use has faded.
    EarlierUse (*earlierUse)(const LimiterSpec&, const Region& witness, const Evidence&) = nullptr;

    Alignment usualAlignment() const { return variants.front().alignment; }
    /// Whether counting refusals can change what happens to requests of one size.
    bool canCountRefusals() const
    {
        return std::ranges::any_of(variants, &Variant::countsRefusals);
    }
    /// All room comes back at a boundary, so no answer is complete without the alignment.
    bool resetsAtOnce() const { return hasBoundaries && !refillsSmoothly; }
    /// Each request is held against the client for exactly one window.
    bool remembersEach() const { return refill == Refill::ByWindow && !hasBoundaries; }
};

const Description& descriptionOf(Algorithm algorithm);

const Description& tokenBucketDescription();
const Description& fixedWindowDescription();
const Description& slidingLogDescription();
const Description& slidingCounterDescription();
const Description& concurrencyDescription();

} // namespace ratescope
