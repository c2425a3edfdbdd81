#include "core/tune/Outlook.h"

#include "core/limits/Throughput.h"
#include "core/profile/Job.h"
#include "core/provenance/Provenance.h"
#include "core/sim/IdealClient.h"
#include "core/sim/Simulation.h"
#include "core/tune/ShortJob.h"

#include <numeric>

namespace ratescope {
namespace {

/// A known latency is a typical one, and the calls at once must also cover the slower replies.
constexpr double latencyHeadroom = 1.25;
/// More calls at once are not needed once they gain less than this share and this time.
constexpr double negligibleShare = 0.01;
constexpr Duration negligibleTime = 100ms;
/// A burst is always sooner over with more calls at once, but a server is not to be flooded: only a
/// steady pace justifies more than the first of these, and nothing more than the second.
constexpr double mostAtOnceForBursts = 32;
constexpr double mostAtOnce = 1000;
constexpr double callsToJudgeWidthBy = 20'000;
/// Limits that hold calls for less than this share of the time do not decide it.
constexpr double leastBindingShare = 0.05;
constexpr std::uint64_t callsBetweenLooks = 1 << 16;

/// The simulated limits, each with its source.
Limits limitsWithSources(const Profile& profile)
{
    if (auto given = profile.simulation.limit) {
        for (auto& limit : *given)
            limit.source = limit.source.value_or(LimitSource::Typed);
        return *given;
    }
    Limits limits;
    for (const auto& known : knownLimitsIn(ownFoundLimit(profile)))
        limits.push_back(known.limit);
    return limits.empty() ? profile.demo.limits() : limits;
}

class Survey {
public:
    Survey(const Profile& profile, std::uint64_t seed, const WorkWatcher& watcher)
        : profile_(profile), limits_(limitsWithSources(profile)), api_(simulatedApi(profile)),
          seed_(seed), watcher_(watcher)
    {
    }

    std::optional<Outlook> run(AtOnce atOnce)
    {
        const auto given = walk(profile_, profile_.traffic.concurrency, api_);
        const auto neededAtOnce = fewestAtOnce(given.reachedLimits());
        // Where the profile has enough already, the time with fewer is of no interest.
        const auto needed =
            neededAtOnce > given.planned.atOnce ? walk(profile_, neededAtOnce, api_) : given;
        auto outlook = atOnce == AtOnce::Keep ? given : needed;
        outlook.given = given.planned;
        outlook.needed = {neededAtOnce, needed.planned.time};
        findBinding(outlook, atOnce);
        return stopped_ ? std::nullopt : std::optional(outlook);
    }

private:
    /// Fills in what one pass over the job shows.
    Outlook walk(Profile job, std::uint32_t atOnce, const ApiSettings& api)
    {
        job.traffic.concurrency = atOnce;
        Outlook seen;
        for (const auto& limit : limits_)
            seen.limits.push_back({limit});
        IdealClient client(job, api, seed_);
        for (std::uint64_t made = 1; !client.finished() && !stopped_; ++made) {
            stopped_ = made % callsBetweenLooks == 0 && !watcher_(0);
            const auto call = client.makeCall();
            if (call.sent == never) {
                ++seen.impossibleCalls;
                continue;
            }
            for (auto& use : seen.limits)
                use.needed +=
                    use.limit.covers(*call.demand) ? use.limit.amountFor(*call.demand) : 0;
            if (call.heldBy)
                seen.limits[*call.heldBy].held += call.held;
        }
        seen.planned = {atOnce, client.elapsed()};
        return seen;
    }

    std::uint32_t mostWorthTrying(const Limits& reached, Duration latency) const
    {
        const auto& traffic = profile_.traffic;
        const double clients = profile_.simulation.clients;
        const auto allowed = throughputOf(reached, demandsOf(profile_));
        std::vector<double> steady;
        if (allowed.rate)
            steady.push_back(allowed.rate->perSecond * toSeconds(latency) / clients);
        if (allowed.concurrency)
            steady.push_back(*allowed.concurrency / clients);
        if (const auto rate = std::max(traffic.rate, traffic.rampTo))
            steady.push_back(rate->perSecond * toSeconds(latency));
        // Twice, as cheap calls may come together and then go faster than the mean.
        const double most = steady.empty() ? 0 : 2 * std::ranges::min(steady);
        return static_cast<std::uint32_t>(
            std::min({std::clamp(most, mostAtOnceForBursts, mostAtOnce), 1.0 * traffic.calls,
                      maxSimulatedCallsAtOnce / clients}));
    }

    std::uint32_t fewestAtOnce(const Limits& reached)
    {
        auto slow = api_;
        slow.latency =
            knowsLatency(profile_) ? scaled(api_.latency, latencyHeadroom) : cautiousLatency;
        const auto job = shortenedJob(profile_, callsToJudgeWidthBy);
        const auto timeWith = [&](std::uint32_t atOnce) {
            return walk(job, atOnce, slow).planned.time;
        };
        auto enough = mostWorthTrying(reached, slow.latency);
        const auto soonEnough = scaled(timeWith(enough), 1 + negligibleShare) + negligibleTime;
        for (std::uint32_t tooFew = 0; enough - tooFew > 1;) {
            const auto middle = std::midpoint(tooFew, enough);
            (timeWith(middle) <= soonEnough ? enough : tooFew) = middle;
        }
        return enough;
    }

    /// The limit that binds is the one whose doubling gains most. A short one can hold calls for
    /// longer and yet only fill the wait for a long one.
    void findBinding(Outlook& outlook, AtOnce atOnce)
    {
        Duration held{};
        for (const auto& use : outlook.limits)
            held += use.held;
        if (held < scaled(outlook.planned.time, leastBindingShare))
            return;
        const auto wider = outlook.planned.atOnce * (atOnce == AtOnce::Keep ? 1 : 2);
        for (std::size_t place = 0; place < limits_.size(); ++place) {
            if (outlook.limits[place].held == 0s)
                continue;
            auto limits = limits_;
            limits[place].rule.capacity *= 2;
            limits[place].rule.rate.perSecond *= 2;
            auto api = api_;
            api.setLimits(limits);
            const auto time = walk(profile_, wider, api).planned.time;
            if (!outlook.binding || time < outlook.ifDoubled) {
                outlook.binding = place;
                outlook.ifDoubled = time;
            }
        }
    }

    const Profile& profile_;
    Limits limits_;
    ApiSettings api_;
    std::uint64_t seed_;
    const WorkWatcher& watcher_;
    bool stopped_ = false;
};

} // namespace

Limits Outlook::reachedLimits() const
{
    Limits reached;
    for (const auto& use : limits) {
        if (use.isReached())
            reached.push_back(use.limit);
    }
    return reached;
}

std::optional<Outlook> outlookOf(const Profile& profile, AtOnce atOnce, std::uint64_t seed,
                                 const WorkWatcher& watcher)
{
    if (profile.traffic.duration)
        throw InputError("traffic.duration", "a plan needs a number of calls, not a duration");
    checkSimulation(profile);
    return Survey(profile, seed, watcher).run(atOnce);
}

} // namespace ratescope
