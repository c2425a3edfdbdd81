#pragma once

#include "core/base/Time.h"

/// The numbers of pacing by known limits. Exported code gets them from here.
namespace ratescope::known_pacing {

/// Servers keep time in whole milliseconds.
inline constexpr Duration serverTick = 1ms;
/// A busy server can be this much slower than the next request will find it. The doubt shrinks
/// with each reply.
inline constexpr Duration doubtOfOneReply = 160ms;
/// Requests that leave together delay each other, even the fastest, by up to so many times the
/// spread of their latencies.
inline constexpr int doubtPerLateness = 2;
/// A reply that is later than the fastest by more was held up by its work, and not on its way in.
inline constexpr Duration longestHoldUp = 500ms;
/// Enough to look up a name, connect and shake hands.
inline constexpr Duration longestConnecting = 2s;
/// What remains of the lateness after a prompt reply.
inline constexpr double latenessKept = 0.9;

/// How far a quota may be from the limit that it stands for, which is kept to at the cautious end
/// of its interval.
inline constexpr double quotaTolerance = 0.1;
/// Three refusals bring a limit that was stated twice too high down to the truth.
inline constexpr double shareAfterRefusal = 0.8;
/// A hundred successes make up for one refusal.
inline constexpr double shareRegained = 0.002;

} // namespace ratescope::known_pacing
