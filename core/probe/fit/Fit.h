#pragma once

#include "core/probe/fit/Hypothesis.h"

namespace ratescope {

/// An algorithm that could have produced a trace, and the values it could have had.
struct Candidate {
    Algorithm algorithm{};
    Range capacity = Range::nothing();
    /// Requests a second, and seconds; for a bucket, the time it takes to fill. Both are empty
    /// for a concurrency limit.
    Range rate = Range::nothing();
    Range window = Range::nothing();
    /// The seconds between a bucket's steps. Empty unless a refill in steps was found to fit.
    Range step = Range::nothing();
    /// Unset while both answers fit.
    std::optional<bool> countsRefusals;
    std::optional<Alignment> alignment;
    /// It fits without any use from before the trace.
    bool fitsUnspent = false;
    /// Limiters drawn from those that fit. Never empty.
    std::vector<Hypothesis> hypotheses;
    /// The most typical of them.
    Hypothesis best;

    /// How likely it is, relative to the other candidates.
    double weight() const;
};

/// When to try buckets that refill so quickly that jitter alone explains their refusals. They fit
/// nearly any short trace. They matter to the rate of a bucket that is almost as quick, and as
/// rivals to a limit on concurrency.
enum class QuickBuckets : std::uint8_t { Never, IfNothingFits, WhereTheyMatter };

struct FitEffort {
    static constexpr std::size_t quick = 96;
    static constexpr std::size_t thorough = 320;
    /// Regions kept for each family. Work grows in proportion, and with the trace's length.
    std::size_t detail = quick;
    std::uint64_t seed = 1;
    QuickBuckets quickBuckets = QuickBuckets::WhereTheyMatter;
    /// Takes the limit to have been in use before the trace, and not only if nothing else fits.
    bool supposesEarlierUse = false;
    /// As in Reading.
    bool checksEach = false;
    /// Where an earlier fit of the same limiter found its steps.
    Range knownStep = Range::nothing();
    /// In seconds. Shorter windows are not tried.
    double leastWindow = 0;
};

/// Every algorithm that could have produced the trace, in the order of Algorithm. The ranges
/// allow for the whole of each request's delay and, if nothing fits without, for quota that was
/// spent just before the trace.
/// Nothing fits a trace that shows no lack of room.
std::vector<Candidate> fitLimiters(Trace trace, const Reading& reading = {},
                                   const FitEffort& effort = {});
std::vector<Candidate> fitLimiters(const Evidence& evidence, const FitEffort& effort = {});

} // namespace ratescope
