#include "core/pacing/known/Transit.h"

namespace ratescope {
namespace {

/// Servers keep time in whole milliseconds.
constexpr Duration serverTick = 1ms;
/// A busy server can be this much slower than the next request will find it. The doubt shrinks
/// with each reply.
constexpr Duration doubtOfOneReply = 160ms;
/// A reply that is later than the fastest by more was held up by its work, and not on its way in.
constexpr Duration longestHoldUp = 250ms;
/// Enough to look up a name, connect and shake hands.
constexpr Duration longestConnecting = 2s;
/// What remains of the lateness after a prompt reply.
constexpr double latenessKept = 0.9;

} // namespace

Duration Transit::soonest() const
{
    if (samples_ == 0)
        return -serverTick;
    return std::max<Duration>(fastest_ - doubtOfOneReply / samples_, 0s) - serverTick;
}

Duration Transit::usualLatest() const
{
    return samples_ == 0 ? longestWayIn() : fastest_ + lateness_;
}

Duration Transit::longestWayIn() const
{
    return samples_ == 0 ? longestConnecting : fastest_ + longestHoldUp;
}

bool Transit::handleSend()
{
    const bool findsConnection = ++inFlight_ <= connections_;
    connections_ = std::max(connections_, inFlight_);
    return findsConnection;
}

Duration Transit::handleReply(Duration latency, bool foundConnection, bool accepted)
{
    --inFlight_;
    // A refusal or an error takes a short cut, and says nothing of the usual way.
    if (accepted) {
        fastest_ = std::min(fastest_, latency);
        if (foundConnection) {
            ++samples_;
            lateness_ = std::max(std::min(latency - fastest_, longestHoldUp),
                                 scaled(lateness_, latenessKept));
        }
    }
    return std::min(latency, longestWayIn());
}

} // namespace ratescope
