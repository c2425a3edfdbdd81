#pragma once

#include "core/audit/Waits.h"
#include "core/retry/Backoff.h"

namespace ratescope {

/// For each kind of growth, cap and jitter, the back-off whose numbers come nearest to the waits,
/// rounded as a person would have typed them. One without a cap has `forever`.
std::vector<Backoff> guessBackoffs(std::span<const Rung> rungs, Scatter scatter);

} // namespace ratescope
