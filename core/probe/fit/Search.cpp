#include "core/probe/fit/Search.h"

#include "core/algorithms/Description.h"

#include <numeric>

namespace ratescope {
namespace {

/// In seconds: from a hundred thousand requests a second to one a day, and so on.
constexpr Range bucketPeriods{1e-5, 86'400};
constexpr Range windowPeriods{0.09, 90'000};
constexpr Range stepPeriods{0.045, 4'000};
/// A window or step of fewer blurs than this can mimic anything, but one of a second is too common
/// to leave out.
constexpr double blursInWindow = 10;
constexpr double blursInStep = 4;
constexpr double alwaysTried = 0.9;
/// No bucket refills this many times faster than the requests that first ran it dry.
constexpr double refillBeyondShortage = 4;
/// A partly spent counter is considered once the trace spans this many of its windows, as it is
/// excused for two.
constexpr double windowsToSeeCounter = 3;

/// A search that finds no witness is repeated with this many times the detail, as far as detail
/// times the trace's length stays within the second. That keeps a fit to about a second.
constexpr std::size_t closerLook = 5;
constexpr std::size_t mostWork = 300'000;

/// Enough to show the planner each family's shape.
constexpr std::size_t wantedWitnesses = 16;
/// A witness at an end of the ranges stands for few others.
constexpr double weightOfEnd = 0.05;
constexpr int stepsPerDive = 40;
/// A region in which a dive found nothing is drawn this much less often.
constexpr double weightAfterFailedDive = 0.125;
/// In windows: regions finer than the first are not halved, and those coarser than the second say
/// too little to count as detail.
constexpr double finest = 2e-5;
constexpr double tooCoarse = 0.25;
/// An error in the period adds up over a trace's windows. But beyond this many they count for less,
/// or a short period's phase would never be halved, and the first few windows rule nothing out.
constexpr double windowsInFull = 10;
/// A gain known to within a factor of e is as coarse as a period that is this many windows out.
constexpr double weightOfGain = 2;

class FamilySearch {
public:
    FamilySearch(const Family& family, const Evidence& evidence, Random& random)
        : family_(family), description_(descriptionOf(family.algorithm)), evidence_(evidence),
          random_(random)
    {
    }

    /// Always halves the coarsest region, so that the survivors end up alike in size.
    std::vector<Region> cover(std::size_t detail) const
    {
        std::vector<std::pair<double, Region>> heap;
        const auto finer = [](const auto& a, const auto& b) { return a.first < b.first; };
        const auto keep = [&](Region region) {
            if (!narrow(region, family_, evidence_))
                return;
            heap.emplace_back(std::ranges::max(coarseness(region)), region);
            std::ranges::push_heap(heap, finer);
        };
        if (const auto all = everything(); !all.period.empty())
            keep(all);
        for (std::size_t splits = 0; splits < 10 * detail && !heap.empty(); ++splits) {
            const double coarsest = heap.front().first;
            if (coarsest < finest || (heap.size() >= detail && coarsest < tooCoarse))
                break;
            std::ranges::pop_heap(heap, finer);
            const auto parts = halves(heap.back().second);
            heap.pop_back();
            std::ranges::for_each(parts, keep);
        }
        std::vector<Region> regions;
        regions.reserve(heap.size());
        for (const auto& entry : heap)
            regions.push_back(entry.second);
        return regions;
    }

    /// Also removes the regions that turn out to hold nothing.
    std::vector<Witness> witnesses(std::vector<Region>& regions, std::size_t detail)
    {
        std::vector<double> weights(regions.size());
        std::ranges::transform(regions, weights.begin(),
                               [this](const Region& region) { return plausibility(region); });
        std::vector<Witness> found;
        steps_ = 0;
        int endsTried = 0;
        while (!regions.empty() && found.size() < wantedWitnesses && steps_ < 4 * detail) {
            // The ends set the reported ranges, so they need witnesses however unlikely they are.
            const bool isEnd = found.size() >= 2 && endsTried < 3;
            const auto chosen = isEnd ? outermost(regions, endsTried) : drawIndex(weights);
            std::vector<Region> open{regions[chosen]};
            if (const auto witness = dive(open)) {
                found.push_back({*witness, isEnd ? weightOfEnd : 1});
            } else if (open.empty()) {
                regions.erase(regions.begin() + static_cast<std::ptrdiff_t>(chosen));
                weights.erase(weights.begin() + static_cast<std::ptrdiff_t>(chosen));
                continue;
            } else {
                weights[chosen] *= weightAfterFailedDive;
            }
            endsTried += isEnd ? 1 : 0;
        }
        // The harder they were to find, the less of the regions' volume holds any.
        const double volume = std::reduce(weights.begin(), weights.end());
        for (auto& witness : found)
            witness.weight *= volume / static_cast<double>(steps_);
        return found;
    }

private:
    std::size_t drawIndex(const std::vector<double>& weights)
    {
        double draw = random_.unit() * std::reduce(weights.begin(), weights.end());
        std::size_t chosen = 0;
        while (chosen + 1 < weights.size() && (draw -= weights[chosen]) > 0)
            ++chosen;
        return chosen;
    }

    /// The region with the quickest refill, the slowest refill or the largest capacity.
    static std::size_t outermost(const std::vector<Region>& regions, int end)
    {
        const auto furthest = std::ranges::max_element(regions, {}, [end](const Region& region) {
            return std::array{-region.period.low / region.gain.high,
                              region.period.high / region.gain.low,
                              region.capacity.high}[static_cast<std::size_t>(end)];
        });
        return static_cast<std::size_t>(furthest - regions.begin());
    }

    Region everything() const
    {
        Region all{.period = hasRate(family_.algorithm) ? bucketPeriods : windowPeriods,
                   .firstEnd = {0, windowPeriods.high},
                   .capacity = {family_.leastCapacity, maxCapacity}};
        if (family_.stepped) {
            all.period = {std::clamp(blursInStep * evidence_.blur, stepPeriods.low, alwaysTried),
                          std::min(stepPeriods.high, family_.steps.high)};
            all.period.low = std::max(all.period.low, family_.steps.low);
            all.gain = {family_.leastGain, static_cast<double>(evidence_.trace.size())};
        } else if (hasRate(family_.algorithm)) {
            all.period.low =
                std::max(all.period.low, evidence_.firstShortage / refillBeyondShortage);
        } else {
            all.period.low =
                std::max(family_.leastWindow,
                         std::clamp(blursInWindow * evidence_.blur, all.period.low, alwaysTried));
        }
        if (family_.partlySpent && description_.mimicsOthers)
            all.period.high = evidence_.span / windowsToSeeCounter;
        return all;
    }

    /// How far apart the region's limiters can be, in windows, because of its period, its phase
    /// and its gain.
    std::array<double, 3> coarseness(const Region& region) const
    {
        const bool accumulates = hasBoundaries(family_);
        const double all = accumulates ? std::max(1.0, evidence_.span / region.period.low) : 1;
        const double windows = std::min(all, std::sqrt(all * windowsInFull));
        const double phase = std::min(region.firstEnd.high, evidence_.span) -
                             std::min(region.firstEnd.low, evidence_.span);
        const bool phaseMatters = hasPhase(family_) && accumulates;
        // A period far longer than the trace shows only as a slow refill.
        const double seen = accumulates ? std::min(1.0, 4 * evidence_.span / region.period.low) : 1;
        return {std::log(region.period.high / region.period.low) * windows * seen,
                phaseMatters ? phase / std::min(region.period.high, evidence_.span) : 0,
                weightOfGain * std::log(region.gain.high / region.gain.low)};
    }

    std::array<Region, 2> halves(const Region& region) const
    {
        const auto sizes = coarseness(region);
        std::array parts{region, region};
        const auto widest = std::ranges::max_element(sizes) - sizes.begin();
        if (widest == 0) {
            parts[0].period.high = parts[1].period.low =
                std::sqrt(region.period.low * region.period.high);
        } else if (widest == 1) {
            parts[0].firstEnd.high = parts[1].firstEnd.low =
                region.firstEnd.high > 1.01 * evidence_.span ? evidence_.span
                                                             : region.firstEnd.middle();
        } else {
            parts[0].gain.high = parts[1].gain.low = std::sqrt(region.gain.low * region.gain.high);
        }
        return parts;
    }

    /// Every scale of period is as likely as another, but for those far beyond the trace.
    double plausibility(const Region& region) const
    {
        const double period = std::sqrt(region.period.low * region.period.high);
        const double reach = std::min(1.0, (evidence_.span + 1) / period);
        const double phases = hasPhase(family_) ? (region.firstEnd.width() + 1e-6) / period : 1;
        const double gains =
            family_.stepped ? std::log(region.gain.high / region.gain.low) + 1e-9 : 1;
        return gains * (std::log(region.period.high / region.period.low) + 1e-9) *
               std::min(phases, 1.0) * reach * reach;
    }

    std::optional<Region> dive(std::vector<Region>& open)
    {
        for (int step = 0; step < stepsPerDive && !open.empty(); ++step) {
            ++steps_;
            const auto region = open.back();
            open.pop_back();
            if (auto point = pointIn(region); narrow(point, family_, evidence_))
                return point;
            if (std::ranges::max(coarseness(region)) < finest / 16)
                continue;
            auto parts = halves(region);
            if (random_.chance(0.5))
                std::swap(parts[0], parts[1]);
            for (auto& part : parts) {
                if (narrow(part, family_, evidence_))
                    open.push_back(part);
            }
        }
        return std::nullopt;
    }

    Region pointIn(Region region)
    {
        const auto& [period, firstEnd, capacity, gain] = region;
        region.period =
            Range::exactly(period.low * std::pow(period.high / period.low, random_.unit()));
        const double latest = std::max(firstEnd.low, std::min(firstEnd.high, period.low));
        region.firstEnd = Range::exactly(
            description_.remembersEach() ? latest : random_.between(firstEnd.low, latest));
        if (family_.stepped) {
            // Most servers add whole tokens.
            const double drawn = random_.between(gain.low, gain.high);
            region.gain = Range::exactly(gain.holds(std::round(drawn)) ? std::round(drawn) : drawn);
        }
        return region;
    }

    const Family& family_;
    const Description& description_;
    const Evidence& evidence_;
    Random& random_;
    std::size_t steps_ = 0;
};

} // namespace

Survivors searchFamily(const Family& family, const Evidence& evidence, std::size_t detail,
                       Random& random)
{
    FamilySearch search(family, evidence, random);
    Survivors survivors;
    // Regions without a witness settle nothing, so they earn a closer look.
    const auto affordable = mostWork / (evidence.trace.size() + 1);
    const auto closest = std::max(detail, std::min(closerLook * detail, affordable));
    for (const auto closer : {detail, closest}) {
        survivors.regions = search.cover(closer);
        survivors.witnesses = search.witnesses(survivors.regions, closer);
        if (survivors.regions.empty() || !survivors.witnesses.empty() || closest == detail)
            break;
    }
    return survivors;
}

} // namespace ratescope
