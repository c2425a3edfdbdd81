#include "core/pacing/known/Transit.h"

#include "core/pacing/known/KnownTuning.h"

namespace ratescope {

Duration Transit::soonest() const
{
    if (samples_ == 0)
        return -known_pacing::serverTick;
    const auto doubt =
        known_pacing::doubtOfOneReply / samples_ + known_pacing::doubtPerLateness * lateness_;
    return std::max<Duration>(fastest_ - doubt, 0s) - known_pacing::serverTick;
}

Duration Transit::usualLatest() const
{
    return samples_ == 0 ? longestWayIn() : fastest_ + lateness_;
}

Duration Transit::longestWayIn() const
{
    return samples_ == 0 ? known_pacing::longestConnecting : fastest_ + known_pacing::longestHoldUp;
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
            lateness_ = std::max(std::min(latency - fastest_, known_pacing::longestHoldUp),
                                 scaled(lateness_, known_pacing::latenessKept));
        }
    }
    return std::min(latency, longestWayIn());
}

} // namespace ratescope
