#pragma once

#include "core/limits/LimitSet.h"
#include "core/profile/Profile.h"

namespace ratescope {

/// A client that knows the limits exactly, meets no fault and is never refused. It makes the calls
/// of all the profile's clients in their order.
class IdealClient {
public:
    struct Call {
        std::shared_ptr<const Demand> demand;
        /// `never` if it costs more than a limit holds.
        Instant sent;
        /// The place among the API's limits of the one that it waited for last, and how long.
        std::optional<std::size_t> heldBy;
        Duration held{};
    };

    /// The seed places the server's clock.
    IdealClient(const Profile& profile, const ApiSettings& api, std::uint64_t seed);

    bool finished() const { return made_ == calls_; }
    Call makeCall();
    /// Until the reply to the latest call.
    Duration elapsed() const { return now_.time_since_epoch() + latency_; }

private:
    std::uint64_t clients_;
    std::uint64_t calls_;
    Duration latency_;
    Demands demands_;
    Schedule schedule_;
    /// The limits on time, and their places among all.
    LimitSet timed_;
    std::vector<std::size_t> placesOfTimed_;
    /// The concurrency limit, if it is what bounds the calls at once.
    std::optional<std::size_t> narrowest_;
    /// For each of the calls at once.
    std::vector<Instant> freeAt_;
    std::uint64_t made_ = 0;
    Instant now_;
};

} // namespace ratescope
