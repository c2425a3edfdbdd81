#include "core/probe/plan/Planner.h"

#include "core/algorithms/Description.h"
#include "core/probe/diagnosis/Precision.h"
#include "core/probe/plan/Panel.h"

namespace ratescope {
namespace {

/// Each is tried with every number of polls, which takes some ten milliseconds in all.
constexpr int openingsTried = 56;
constexpr int openingsWithOnlyPolls = 3;
constexpr std::array pollCounts{0, 1, 3, 6};

// A plan's cost is in whole searches: each thing that it takes is priced by what one should take.
/// Favours one thorough plan over many that each shave off a little.
constexpr double costOfAnyPlan = 0.15;
constexpr double requestsInCapacities = 3;
constexpr double requestsBesides = 40;
/// Less than fairTime(), as nobody likes to wait 20 s for a limit of one second.
constexpr double timeInWindows = 2;
constexpr double secondsBesides = 3;
/// A lock-out may be remembered against the client.
constexpr double costOfLockOut = 6;

/// Most openings are cut to a likely member, and the rest to any, so that outsiders fall too.
constexpr double shareForLikely = 0.65;
/// How often an opening is a pace just above a quick bucket's rate, and by how much above.
constexpr double shareOfPaced = 0.3;
constexpr Range paceExcess{0.02, 0.3};
constexpr double mostPaced = 150;
/// How often it is a comb, which matters most where polls are not allowed.
constexpr double shareOfCombs = 0.15;
constexpr double shareOfCombsWithoutPolls = 0.5;
constexpr std::uint32_t mostTeeth = 40;

/// Capacities closer than this are one, and rates count as apart from this share of the spread
/// wanted.
constexpr double sameCapacity = 0.008;
constexpr double sameRate = 0.4;
constexpr double worthOfDetail = 0.5;
/// Keeps the lesson finite when every rival falls, for there are more than the panel holds.
constexpr double unseenRivals = 0.7;

template <class Items>
const auto& anyOf(const Items& items, Random& random)
{
    return items[static_cast<std::size_t>(random.unit() * static_cast<double>(items.size()))];
}

/// Weighs plans by rehearsing them against a panel of the surviving limiters.
class Planner {
public:
    Planner(const Diagnosis& diagnosis, const Conditions& conditions, Random& random)
        : conditions_(conditions), random_(random), panel_(diagnosis, conditions),
          seats_(panel_.seats()),
          spread_(wantedSpread(diagnosis.candidates.front(), diagnosis.blur))
    {
        for (const auto& seat : seats_) {
            typicalCapacity_ *= std::pow(seat.spec.capacity, seat.chance);
            typicalWindow_ *= std::pow(toSeconds(windowOf(seat.spec)), seat.chance);
            for (const auto& other : seats_)
                differences_.push_back(difference(seat.spec, other.spec));
        }
    }

    ProbePlan best()
    {
        for (int i = 0; i < openingsTried; ++i) {
            const auto opening = i < openingsWithOnlyPolls ? ProbePlan{} : anyOpening();
            const auto opened = panel_.after(opening);
            consider(opening, opened);
            const auto recoveries = opened.recoveries();
            if (recoveries.empty() || conditions_.lockOut > 0s)
                continue;
            for (const int count : pollCounts) {
                const auto polls = pollsAmong(recoveries, opened.roundRecovery(), count);
                if (polls.empty())
                    continue;
                auto plan = opening;
                plan.insert(plan.end(), polls.begin(), polls.end());
                consider(plan, opened.after(polls));
            }
        }
        return best_;
    }

private:
    Duration windowOf(const LimiterSpec& spec) const
    {
        return limitsConcurrency(spec.algorithm) ? conditions_.latency : refillTime(spec);
    }

    /// How much it matters to tell two limiters apart.
    double difference(const LimiterSpec& a, const LimiterSpec& b) const
    {
        const auto apart = [](double x, double y) { return std::abs(std::log(x / y)); };
        const double rates = apart(sustainedRate(a).value_or(Rate{1}).perSecond,
                                   sustainedRate(b).value_or(Rate{1}).perSecond);
        if (a.algorithm != b.algorithm || apart(a.capacity, b.capacity) > sameCapacity)
            return 1;
        const bool details =
            a.countsRefusals != b.countsRefusals ||
            (descriptionOf(a.algorithm).resetsAtOnce() && a.alignment != b.alignment);
        return std::max(rates > 0 ? std::clamp(rates / spread_ - sameRate, 0.0, 1.0) : 0,
                        details ? worthOfDetail : 0);
    }

    /// If this member is the truth: the more of its rivals fall, the more has been learnt.
    double lessonFor(std::size_t member, const Panel& panel) const
    {
        double rivals = 0;
        double fallen = 0;
        for (std::size_t other = 0; other < seats_.size(); ++other) {
            const double weight = differences_[member * seats_.size() + other];
            rivals += weight;
            fallen += weight > 0 && panel[member].differsFrom(panel[other]) ? weight : 0;
        }
        return std::log((rivals + unseenRivals) / (rivals - fallen + unseenRivals));
    }

    std::size_t anyMember()
    {
        const bool likely = random_.chance(shareForLikely);
        double draw = random_.unit();
        std::size_t member = 0;
        while (member + 1 < seats_.size() &&
               (draw -= likely ? seats_[member].chance : 1 / static_cast<double>(seats_.size())) >
                   0)
            ++member;
        return member;
    }

    /// Timed and sized to suit one member of the panel.
    ProbePlan anyOpening()
    {
        const auto chosen = anyMember();
        const auto& spec = seats_[chosen].spec;
        const bool mayPoll =
            conditions_.lockOut == 0s && (!conditions_.hintEnd || refillTime(spec) < longHint);
        if (hasRate(spec.algorithm) && (refillTime(spec) < 1s || spec.step) &&
            random_.chance(shareOfPaced))
            return paceAbove(spec, panel_[chosen]);
        if (hasWindow(spec.algorithm) && spec.capacity > 2 &&
            random_.chance(mayPoll ? shareOfCombs : shareOfCombsWithoutPolls))
            return comb(spec, panel_[chosen]);
        return bursts(spec, panel_[chosen]);
    }

    /// A small, quick bucket runs dry slowly under a pace just above its rate, which magnifies the
    /// difference.
    ProbePlan paceAbove(const LimiterSpec& spec, const Rehearsal& member)
    {
        const double excess =
            paceExcess.low * std::pow(paceExcess.high / paceExcess.low, random_.unit());
        return {{ProbeStep::Kind::Paced, member.fullAt(),
                 static_cast<std::uint32_t>(std::min(2 * spec.capacity / excess, mostPaced)),
                 fromSeconds(1 / (spec.rate.perSecond * (1 + excess)))}};
    }

    /// Requests spread around a window's end, and then a drain. What is left for the drain tells
    /// how many of them came after the end, and so where that lies, for a single refusal.
    ProbePlan comb(const LimiterSpec& spec, Rehearsal member)
    {
        const auto patience = patienceFor(spec, conditions_);
        const auto teeth = std::min(spec.capacity - 2, mostTeeth);
        const auto reach = scaled(spec.window, std::pow(random_.between(0.2, 1.0), 2));
        ProbePlan plan;
        if (member.fullAt() == member.now() || random_.chance(0.5))
            member.play(plan.emplace_back(ProbeStep{.at = member.fullAt()}));
        const auto end = member.fullAt();
        plan.push_back({ProbeStep::Kind::Paced, end - reach, teeth, 2 * reach / teeth});
        plan.push_back({ProbeStep::Kind::Burst, end + reach, 2 * spec.capacity + 2, patience});
        return plan;
    }

    ProbePlan bursts(const LimiterSpec& spec, Rehearsal member)
    {
        const auto capacity = spec.capacity;
        ProbePlan plan;
        for (int left = random_.chance(0.5) ? 1 : 2; left > 0; --left) {
            const std::array starts{member.now(),
                                    std::max(member.now(), startWithRoom(spec, conditions_)),
                                    member.roomAt(), member.fullAt()};
            // In windows: at once, just after, soon after, at any point, and perhaps a window on.
            const std::array waits{0.0, 0.03, 0.3 * random_.unit(), random_.unit(),
                                   1.3 * random_.unit()};
            const std::array counts{1U,
                                    left > 1 ? 1U : capacity + 1,
                                    capacity / 2 + 1,
                                    capacity,
                                    2 * capacity + 2,
                                    10 * capacity + 20};
            // On its own, as compilers differ in which side of a sum they draw first.
            const auto wait = scaled(windowOf(spec), anyOf(waits, random_));
            plan.push_back({ProbeStep::Kind::Burst, anyOf(starts, random_) + wait,
                            anyOf(counts, random_), patienceFor(spec, conditions_)});
            member.play(plan.back());
        }
        return plan;
    }

    /// Single requests that fall between the moments at which the members regain room.
    ProbePlan pollsAmong(std::vector<Instant> moments, std::optional<Bracket> round, int count)
    {
        const auto margin = marginFor(fromSeconds(typicalWindow_), conditions_);
        moments.insert(moments.begin(), moments.front() - 2 * margin);
        std::vector<Instant> polls;
        for (int i = 0; i < count; ++i) {
            const double place =
                (i + random_.unit()) / count * static_cast<double>(moments.size() - 1);
            const auto before = static_cast<std::size_t>(place);
            polls.push_back(moments[before] + (moments[before + 1] - moments[before]) / 2);
        }
        return pollsAt(std::move(polls), round);
    }

    void consider(const ProbePlan& plan, const Panel& panel)
    {
        if (plan.empty() || plan.back().at >= conditions_.deadline)
            return;
        double lesson = 0;
        double requests = 0;
        double refusals = 0;
        double lockOuts = 0;
        double seconds = 0;
        for (std::size_t i = 0; i < seats_.size(); ++i) {
            const double chance = seats_[i].chance;
            lesson += chance * lessonFor(i, panel);
            requests += chance * panel[i].requests();
            refusals += chance * panel[i].refusals();
            lockOuts += conditions_.lockOut > 0s && panel[i].refusals() > 0 ? chance : 0;
            seconds += chance * toSeconds(panel[i].now() + conditions_.latency - conditions_.start);
        }
        const double cost =
            costOfAnyPlan + costOfLockOut * lockOuts +
            requests / std::min<double>(requestsInCapacities * typicalCapacity_ + requestsBesides,
                                        conditions_.requestsLeft) +
            refusals / std::min(fairRefusals / 2, conditions_.refusalsLeft) +
            seconds / (timeInWindows * typicalWindow_ + secondsBesides);
        if (const double worth = lesson / cost; worth > bestWorth_) {
            bestWorth_ = worth;
            best_ = plan;
        }
    }

    const Conditions& conditions_;
    Random& random_;
    Panel panel_;
    std::span<const Panel::Seat> seats_;
    double spread_;
    /// For each pair of members.
    std::vector<double> differences_;
    double typicalCapacity_ = 1;
    double typicalWindow_ = 1;
    ProbePlan best_;
    double bestWorth_ = 0;
};

} // namespace

ProbePlan mostTellingPlan(const Diagnosis& diagnosis, const Conditions& conditions, Random& random)
{
    return Planner(diagnosis, conditions, random).best();
}

} // namespace ratescope
