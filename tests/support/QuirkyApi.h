#pragma once

#include "core/api/Advertising.h"
#include "core/probe/Prober.h"
#include "core/probe/SearchStage.h"
#include "core/sim/VirtualDriver.h"

#include <map>

namespace ratescope::test {

/// A server with the habits that make real limits hard to measure.
struct Quirks {
    std::optional<Limit> limit;
    Limits moreLimits;
    Charging charging = Charging::Reached;
    /// A rule that no model describes. It comes before the limits.
    std::function<bool(Instant, Random&)> alsoAdmits;
    /// The limiter whose state the headers give, if not the real one.
    std::optional<Limit> advertised;
    /// Half of each is spent on the way in.
    Duration latency = 1ms;
    Duration jitter = 200us;
    /// And so is half of this, which never varies.
    Duration distance{};
    /// On a busy machine, this share of the trips in or out is held up, for at most so long.
    double stalledShare = 0;
    Duration longestStall{};
    /// What an accepted request takes besides, from the least to the most.
    Duration leastWork{};
    Duration mostWork{};
    /// A refusal takes that too, as it does in the demo API.
    bool refusalsWork = false;
    double errorShare = 0;
    std::uint16_t errorStatus = 500;
    std::uint16_t refusalStatus = 429;
    /// Requests that others made before the probe, spread evenly over a time.
    std::uint32_t spent = 0;
    Duration spentOver{};
    /// A bucket holds accepted requests back to its own rate.
    bool queues = false;
};

class QuirkyApi : public VirtualApi {
public:
    QuirkyApi(const Quirks& quirks, std::uint64_t seed)
        : quirks_(quirks), random_(seed, 7), clockOffset_(random_.between(0s, Duration(24h))),
          limits_(chainOf(quirks.limit, quirks.moreLimits), clockOffset_),
          advertised_(chainOf(quirks.advertised ? quirks.advertised : quirks.limit, {}),
                      clockOffset_)
    {
        for (std::uint32_t i = 0; i < quirks.spent; ++i)
            limits_.judge(Instant{-quirks.spentOver * (quirks.spent - i) / quirks.spent}, {});
    }

    Duration travelTime(const Send& /*send*/) override { return oneWay(); }

    Response handleArrival(Instant now, const Send& /*send*/) override
    {
        arrivals.push_back(now);
        for (; !working_.empty() && working_.begin()->first <= now;
             working_.erase(working_.begin()))
            limits_.release(working_.begin()->second);
        const auto wayBack = oneWay();
        Answer answer{.delay = wayBack};
        if (quirks_.alsoAdmits && !quirks_.alsoAdmits(now, random_))
            return {{.status = quirks_.refusalStatus, .delay = answer.delay}};
        if (!quirks_.limit)
            return {served(answer)};
        answer.verdict = limits_.judge(now, {});
        const bool refused = answer.verdict.refusedBy.has_value();

        // The headers speak of one limiter, whichever refused.
        auto told = quirks_.advertised ? advertised_.judge(now, {}) : answer.verdict;
        told.rulings.erase(told.rulings.begin() + 1, told.rulings.end());
        told.rulings[0].refused = refused;
        told.rulings[0].state = (quirks_.advertised ? advertised_ : limits_).stateOf(0, now, 1);
        told.refusedBy = refused ? std::optional<std::size_t>(0) : std::nullopt;
        if (refused) {
            answer.status = quirks_.refusalStatus;
            answer.delay +=
                quirks_.refusalsWork ? random_.between(quirks_.leastWork, quirks_.mostWork) : 0s;
        } else if (quirks_.queues) {
            answer.delay += std::max<Duration>(
                told.rulings[0].state.resetIn - fromSeconds(1 / quirks_.limit->rule.rate.perSecond),
                0s);
        }
        answer = refused ? answer : served(answer);
        working_.emplace(now + answer.delay - wayBack, answer.verdict);
        return {answer, advertisedSignals(advertised_, told,
                                          WallTime(now.time_since_epoch() + clockOffset_))};
    }

    std::vector<Instant> arrivals;

private:
    Limits chainOf(const std::optional<Limit>& first, Limits limits) const
    {
        if (first)
            limits.insert(limits.begin(), *first);
        for (auto& limit : limits)
            limit.charging = quirks_.charging;
        return limits;
    }

    Duration oneWay()
    {
        const auto usual =
            random_.between(quirks_.latency - quirks_.jitter, quirks_.latency + quirks_.jitter) / 2;
        const bool stalls = quirks_.stalledShare > 0 && random_.chance(quirks_.stalledShare);
        return usual + quirks_.distance / 2 +
               (stalls ? random_.between(0s, quirks_.longestStall) : 0s);
    }

    Answer served(Answer answer)
    {
        if (quirks_.mostWork > 0s)
            answer.delay += random_.between(quirks_.leastWork, quirks_.mostWork);
        if (random_.chance(quirks_.errorShare))
            answer.status = quirks_.errorStatus;
        return answer;
    }

    Quirks quirks_;
    Random random_;
    Duration clockOffset_;
    LimitSet limits_;
    LimitSet advertised_;
    /// By when their work is over.
    std::multimap<Instant, Verdict> working_;
};

inline Stages searchAlone(std::uint64_t seed = 1)
{
    return {std::make_shared<SearchStage>(Random(seed))};
}

/// A whole probe, on virtual time.
inline ProbeResult probeOf(VirtualApi& api, const ProbeSettings& settings = {},
                           std::uint64_t seed = 1, Prober::Listener listener = {})
{
    Prober prober(ProbeBudget(settings), 30s, searchAlone(seed), std::move(listener));
    VirtualDriver({&prober}, api, [](std::size_t, const Attempt&) {}).run();
    return prober.result();
}

} // namespace ratescope::test
