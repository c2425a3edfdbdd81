#pragma once

#include "core/engine/Engine.h"
#include "core/limits/LimitText.h"
#include "core/retry/Presets.h"
#include "core/sim/VirtualDriver.h"

namespace ratescope::test {

/// A job against a modelled API, of which the client may know more or less than the truth.
struct PacedSetup {
    std::string limits;
    /// What the client is told.
    std::string known;
    Demands demands;
    Traffic traffic{.calls = 200, .concurrency = 16};
    Policy policy = presetNamed("known").policy;
    Duration latency = 20ms;
    /// A request takes up to this long more to reach the limiter.
    Duration travel{};
    /// The client learns each call's cost only from its response.
    bool hidesCosts = false;
    /// The quotas have the headers of buckets, whatever they are.
    bool claimsToRefill = false;
    /// Requests that someone else made just before.
    int earlierUse = 0;
    std::uint64_t seed = 1;
};

/// Each call costs from `least` to ten times as many tokens.
inline Demands tenfoldCosts(double least, std::uint64_t seed)
{
    return Demands(Demands::Source([=](std::uint32_t call) {
        const double cost = std::round(Random(seed, call).between(least, 10 * least));
        return std::make_shared<const Demand>(Demand{.costs = {{"tokens", cost}}});
    }));
}

class PacedJob final : VirtualApi {
public:
    explicit PacedJob(PacedSetup setup)
        : setup_(std::move(setup)), api_(settings(), setup_.seed), random_(setup_.seed)
    {
        for (int request = 0; request < setup_.earlierUse; ++request)
            api_.handleDeparture(api_.handleArrival({}, {}).answer);
        Engine engine(setup_.traffic, setup_.policy, setup_.hidesCosts ? Demands() : setup_.demands,
                      Random(setup_.seed),
                      setup_.known.empty() ? Limits() : parseLimits(setup_.known));
        Observer observer({}, true);
        VirtualDriver driver({&engine}, *this, [&](std::size_t, const Attempt& attempt) {
            run.attempts.push_back(attempt);
        });
        driver.observeWith(observer);
        driver.run();
        observer.complete(run, true);
        run.progress = engine.progress();
        gateEvents = engine.pollEvents();
    }

    std::ptrdiff_t refusals() const
    {
        return std::ranges::count(run.attempts, Outcome::Throttled, &Attempt::outcome);
    }
    double seconds() const { return toSeconds(run.attempts.back().ended()); }

    /// As a share of the time of a client that sees the server's counts and sends its calls in
    /// order.
    double overBest() const
    {
        auto limits = settings().limits();
        std::size_t places = setup_.traffic.concurrency;
        std::erase_if(limits, [&](const Limit& limit) {
            const bool isPlaces = limitsConcurrency(limit.rule.algorithm);
            places = isPlaces ? std::min<std::size_t>(places, limit.rule.capacity) : places;
            return isPlaces;
        });
        LimitSet server(limits, api_.clockOffset());
        const auto latency = setup_.latency + setup_.travel / 2;
        std::vector<Instant> freeAt(places);
        Instant now;
        for (std::uint32_t call = 1; call <= setup_.traffic.calls; ++call) {
            const auto demand = setup_.demands.of(call);
            now = server.opensAt(std::max(now, freeAt[call % places]), *demand);
            server.judge(now, *demand);
            freeAt[call % places] = now + latency;
        }
        return seconds() / toSeconds(now + latency) - 1;
    }

    RunBatch run;
    GateLog gateEvents;

private:
    ApiSettings settings() const
    {
        ApiSettings settings{.latency = setup_.latency};
        settings.setLimits(parseLimits(setup_.limits));
        return settings;
    }

    Duration travelTime(const Send& /*send*/) override
    {
        return random_.between(Duration(), setup_.travel);
    }

    Response handleArrival(Instant now, const Send& send) override
    {
        auto truth = send;
        truth.demand = setup_.demands.of(send.call);
        auto response = api_.handleArrival(now, truth);
        if (setup_.hidesCosts && !response.answer.verdict.refusedBy)
            response.signals.costs = truth.demand->costs;
        for (auto& quota : response.signals.quotas)
            quota.refills = setup_.claimsToRefill;
        return response;
    }

    void handleDeparture(const Answer& answer) override { api_.handleDeparture(answer); }

    PacedSetup setup_;
    ModelledApi api_;
    Random random_;
};

} // namespace ratescope::test
