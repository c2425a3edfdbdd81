#pragma once

#include "core/api/ApiModel.h"
#include "core/attempts/Client.h"
#include "core/attempts/LevelTrace.h"

namespace ratescope {

/// The far end of a run on virtual time.
class VirtualApi {
public:
    struct Response {
        Answer answer;
        Signals signals;
        /// The limit that really refused, whatever the signals say.
        std::string_view refusedBy;
    };

    virtual ~VirtualApi() = default;

    /// How long the next request is on its way. The answer's delay covers the way back.
    virtual Duration travelTime(const Send& /*send*/) { return 0s; }
    virtual Response handleArrival(Instant now, const Send& send) = 0;
    virtual void handleDeparture(const Answer& /*answer*/) {}
};

/// The demo API's behaviour on virtual time.
class ModelledApi final : public VirtualApi {
public:
    /// The seed also sets the server's clock, and so where clock-aligned windows fall.
    /// A retry takes up to `retryDelay` to arrive.
    ModelledApi(const ApiSettings& settings, std::uint64_t seed, Duration retryDelay = {});

    /// What the server's clock reads at the start.
    Duration clockOffset() const { return clockOffset_; }
    /// From now on, the room under each limit goes to `trace`.
    void traceLevelsTo(LevelTrace& trace) { levels_ = &trace; }
    /// Adds to that trace how the room has come back since the last arrival.
    void traceRefills(Instant now);

    Duration travelTime(const Send& send) override;
    Response handleArrival(Instant now, const Send& send) override;
    void handleEdit(const ApiSettings& settings) { model_.handleEdit(settings); }
    void handleDeparture(const Answer& answer) override { model_.handleDeparture(answer); }

private:
    Duration clockOffset_;
    Duration retryDelay_;
    Random random_;
    ApiModel model_;
    LevelTrace* levels_ = nullptr;
    /// For each limit, when its level is next looked at.
    std::array<Instant, maxLimits> nextLooks_{};
};

} // namespace ratescope
