#pragma once

#include "core/probe/Diagnosis.h"

namespace ratescope {

enum class HintTruth : std::uint8_t { Right, TooShort, TooLong };
constexpr auto namesOf(HintTruth)
{
    return names("right", "too-short", "too-long");
}

/// What the headers said, against what the server did. Each is unset if they did not say it, or
/// if nothing was measured to hold it against.
struct HeaderCheck {
    std::optional<double> advertisedLimit;
    std::optional<bool> limitIsTrue;
    std::optional<bool> remainingIsTrue;
    std::optional<HintTruth> hints;

    std::optional<bool> truthful() const;
};

HeaderCheck checkHeaders(std::span<const Attempt> attempts, const Diagnosis& diagnosis);

} // namespace ratescope
