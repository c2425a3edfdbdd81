#pragma once

#include "core/probe/Ending.h"
#include "core/probe/FoundLimit.h"
#include "core/probe/HeaderCheck.h"
#include "core/probe/ProbeFindings.h"

namespace ratescope {

enum class ProbeVerdict : std::uint8_t { Limited, NoneFound, Inconclusive };
constexpr auto namesOf(ProbeVerdict)
{
    return names("limited", "none-found", "inconclusive");
}

/// How far the evidence reaches. A limit beyond it would not have shown.
struct ProbeExtent {
    std::uint64_t requests = 0;
    std::uint64_t accepted = 0;
    std::uint64_t refusals = 0;
    std::uint64_t acceptedBeforeRefusal = 0;
    std::uint64_t mostInOneSecond = 0;
    std::uint64_t mostAtOnce = 0;
    Duration span{};
    Amounts spent;
    /// What the budgets allow of the costs that have one.
    Amounts allowed;
};

/// The calls a second that all the limits allow in the long run.
struct SustainedRate {
    double estimate = 0;
    Range range;
};

/// What a probe knows, whether it has ended or not. `ending` is Running until it has.
struct ProbeResult : ProbeFindings {
    ProbeResult() { ending = ProbeEnding::Running; }

    /// Limited as soon as a limit has passed its test. A refused hold takes that back.
    ProbeVerdict verdict = ProbeVerdict::Inconclusive;
    std::vector<Observation> trace;
    HeaderCheck headers;
    ProbeExtent extent;
    /// Zero if nothing was refused.
    std::uint16_t refusalStatus = 0;
    /// The attempt that the ending is about, such as a 401 or a long hint.
    std::optional<Attempt> culprit;
};

ProbeResult resultOf(std::span<const Attempt> attempts, ProbeFindings findings, ProbeEnding ending,
                     const ProbeSettings& settings);

/// More than this many attempts of a run are not read: they would add time, not knowledge.
inline constexpr std::size_t mostAttemptsExplained = 20'000;

/// Fits the models to a run already made, from its first attempt on.
ProbeResult explainRun(std::span<const Attempt> attempts);

} // namespace ratescope
