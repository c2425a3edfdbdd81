#pragma once

#include "app/demo/DemoApi.h"
#include "app/http/LoopbackServer.h"
#include "app/watch/Relay.h"

namespace ratescope {

/// One request's way from its arrival to its answer: past the demo API's limits and faults and,
/// if there is a real target, on to that.
class Passage final : public std::enable_shared_from_this<Passage> {
public:
    struct Stations {
        LoopbackServer& server;
        DemoApi& api;
        /// Null where the demo API answers everything.
        Upstream* upstream;
        /// For the start of the target's response.
        std::optional<Duration> timeout;
    };

    /// `onEnd` is called once, when the client has been answered or has gone.
    Passage(const Stations& stations, std::shared_ptr<Visit> visit, Transport::Handler onEnd);

    /// Until then the request only waits.
    void begin();
    void abort(Fault fault, const std::string& problem = {});

private:
    void answer(DemoApi::Judgement&& judgement);
    void end(WireResult result);
    void tellClient(const WireResult& result);

    Stations stations_;
    std::shared_ptr<Visit> visit_;
    Transport::Handler onEnd_;
    /// Both are set once it has begun.
    std::optional<Stopwatch::Machine::time_point> begun_;
    std::optional<Answer> answer_;
    Relay* relay_ = nullptr;
};

} // namespace ratescope
