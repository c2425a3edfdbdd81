#pragma once

#include "app/http/Message.h"
#include "app/platform/Clocks.h"
#include "core/api/ApiModel.h"

#include <mutex>
#include <unordered_set>

namespace ratescope {

/// What the demo API makes of HTTP requests, on the real clock. Any thread may use it.
class DemoApi {
public:
    struct Counts {
        std::uint64_t requests = 0;
        /// Writes carried out. One repeated with the same Idempotency-Key counts once.
        std::uint64_t charges = 0;
    };

    struct Room {
        std::string limit;
        double share = 0;
    };

    struct Judgement {
        Answer answer;
        /// What it tells of its limits.
        Headers advertised;
        Message response;
    };

    /// `usualCosts` are those of a request that states none.
    DemoApi(const ApiSettings& settings, std::uint64_t seed, Amounts usualCosts);

    Judgement handleArrival(const MessageHead& request);
    /// Once for each arrival, when it has been answered.
    void handleDeparture(const Answer& answer);
    void applyEdit(const ApiSettings& settings);

    Counts counts() const;
    std::vector<Room> roomLeft() const;

private:
    /// A planned outage counts from the first request, which is when a run begins.
    void apply(ApiSettings settings);
    void count(const MessageHead& request, const Answer& answer);

    Amounts usualCosts_;
    WallTime started_ = wallNow();
    Stopwatch clock_;
    /// Guards all that follows.
    mutable std::mutex mutex_;
    ApiModel model_;
    std::optional<Instant> firstArrival_;
    std::unordered_set<std::string> idempotencyKeys_;
    Counts counts_;
};

/// As demandAtServer().
Demand demandOf(const MessageHead& request, const Limits& limits, const Amounts& usualCosts);

} // namespace ratescope
