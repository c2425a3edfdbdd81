#include "core/algorithms/Description.h"
#include "core/algorithms/LimiterModel.h"
#include "core/algorithms/Narrowing.h"
#include "core/algorithms/WindowBounds.h"

namespace ratescope {
namespace {

/// Also stands for a leaky bucket and GCRA, which accept exactly the same requests.
/// Counted refusals run it down to a debt of one bucketful.
class TokenBucket final : public LimiterModel<TokenBucket> {
public:
    TokenBucket(const LimiterSpec& spec, Duration clockOffset)
        : LimiterModel(spec), rate_(spec.rate.perSecond), tokens_(spec.capacity),
          step_(spec.step.value_or(0s)), clockOffset_(clockOffset)
    {
    }

    double remaining(Instant now) const override
    {
        return std::max(tokensAt(now) + amountError, 0.0);
    }

    Duration timeToHold(Instant now, double amount) const override
    {
        const double lacking = amount - tokensAt(now);
        if (lacking <= amountError)
            return 0s;
        const auto refilling = std::chrono::ceil<Duration>(std::chrono::duration<double>(
            std::min((lacking - amountError / 2) / rate_, toSeconds(forever))));
        if (step_ == 0s)
            return refilling;
        return lastRefill(lastRefill(now) + refilling + step_ - 1us) - now;
    }

    void charge(Instant now, double amount) override
    {
        tokens_ = std::max(tokensAt(now) - amount, -capacity());
        updated_ = lastRefill(now);
    }

private:
    Instant lastRefill(Instant now) const
    {
        return step_ == 0s ? now : now - (now.time_since_epoch() + clockOffset_) % step_;
    }

    double tokensAt(Instant now) const
    {
        return std::min(capacity(), tokens_ + rate_ * toSeconds(lastRefill(now) - updated_));
    }

    double rate_;
    double tokens_;
    Instant updated_ = Instant{-forever};
    Duration step_;
    Duration clockOffset_;
};

/// A bucket's clock says how many refills can have come by a moment, at the fewest and the most.
/// This one has a refill spread over each second.
struct SmoothClock {
    static double fewest(double time) { return time; }
    static double most(double time) { return time; }
};

struct SteppedClock {
    WindowGrid steps;

    double fewest(double time) const { return std::floor(steps.position(time).low) + 1; }
    double most(double time) const { return std::floor(steps.position(time).high) + 1; }
};

/// The level after each request, with the moments counted in refills.
class Levels {
public:
    template <class RefillsBy>
    Levels(const std::vector<double>& arrivals, RefillsBy refillsBy, double gain, double deepest)
        : gain_(gain), moments_(arrivals.size()), levels_(arrivals.size())
    {
        std::ranges::transform(arrivals, moments_.begin(), refillsBy);
        double level = 0;
        for (std::size_t i = 0; i < moments_.size(); ++i) {
            const double drained = i > 0 ? gain * (moments_[i] - moments_[i - 1]) : 0;
            levels_[i] = level = std::min(std::max(level - drained, 0.0) + 1, deepest);
        }
    }

    /// Corrected for the requests charged that are not among those before the moment.
    double at(double moment, int charged) const
    {
        const auto before =
            static_cast<std::size_t>(std::ranges::lower_bound(moments_, moment) - moments_.begin());
        const double level =
            before > 0 ? levels_[before - 1] - gain_ * (moment - moments_[before - 1]) : 0;
        return std::max(level, 0.0) + charged - static_cast<double>(before);
    }

private:
    double gain_;
    std::vector<double> moments_;
    std::vector<double> levels_;
};

template <class Clock>
double fewestStartingTokens(const Ledger& ledger, const Clock& clock, double gain)
{
    double tokens = 0;
    for (const auto& check : ledger.floors) {
        tokens =
            std::max(tokens, check.charged + check.spare - gain * clock.most(check.arrival.high));
    }
    return tokens;
}

/// How a bucket is refilled: by `gain` for each of the clock's refills, give or take `error`.
template <class Clock>
struct Refilling {
    Clock clock;
    Range gain;
    Range error;
};

template <class Clock>
class BucketLoad {
public:
    BucketLoad(const Refilling<Clock>& refilling, Range capacity, const Family& family,
               const Evidence& evidence)
        : refilling_(refilling),
          // Had all requests come as early as they could, and as late.
          lowLevels_(
              evidence.ledger(family.countsRefusals).sure.earliest,
              [&](double time) { return refilling.clock.fewest(time); }, refilling.gain.high,
              depthOf(family) * capacity.low),
          highLevels_(
              evidence.ledger(family.countsRefusals).possible.latest,
              [&](double time) { return refilling.clock.most(time); }, refilling.gain.low,
              depthOf(family) * capacity.high)
    {
        // Counted refusals prove no tokens, as the debt that they run up has a floor.
        if (family.partlySpent)
            startingTokens_ = fewestStartingTokens(evidence.withoutRefusals, refilling.clock,
                                                   refilling.gain.high) -
                              refilling.error.high - refilling.error.low;
    }

    double least(const RoomCheck& check) const
    {
        return lowLevels_.at(refilling_.clock.most(check.arrival.high), check.charged) -
               refilling_.error.high;
    }

    double most(const RoomCheck& check) const
    {
        const double refills = refilling_.clock.fewest(check.arrival.low);
        if (startingTokens_ + refilling_.gain.low * refills - check.charged < check.spare + 1)
            return unbounded;
        return highLevels_.at(refills, check.charged) + refilling_.error.low;
    }

private:
    /// Counted refusals run up a debt of at most one bucketful.
    static double depthOf(const Family& family) { return family.countsRefusals ? 2 : unbounded; }

    Refilling<Clock> refilling_;
    Levels lowLevels_;
    Levels highLevels_;
    double startingTokens_ = unbounded;
};

template <class Clock>
bool narrowByRefill(const Refilling<Clock>& refilling, Region& region, const Family& family,
                    const Evidence& evidence)
{
    return narrowTo(BucketLoad(refilling, region.capacity, family, evidence), region, family,
                    evidence);
}

Range rateOf(const Region& region)
{
    return {region.gain.low / region.period.high, region.gain.high / region.period.low};
}

bool narrowSteppedBucket(Region& region, const Family& family, const Evidence& evidence)
{
    // One that each step fills is a fixed window.
    region.gain.high = std::min(region.gain.high, region.capacity.high - 1);
    region.capacity.low = std::max(region.capacity.low, std::ceil(region.gain.low + 1));
    const SteppedClock clock{{region.firstEnd, region.period}};
    // Wherever the steps lie, they stay within one step's gain of a smooth refill.
    return !region.gain.empty() && clock.steps.turnsWithinEach(evidence.renewals) &&
           narrowByRefill<SmoothClock>({{}, rateOf(region), region.gain}, region, family,
                                       evidence) &&
           narrowByRefill<SteppedClock>({clock, region.gain}, region, family, evidence);
}

bool narrowBucket(Region& region, const Family& family, const Evidence& evidence)
{
    if (family.stepped)
        return narrowSteppedBucket(region, family, evidence);
    const Refilling<SmoothClock> refilling{.gain = rateOf(region)};
    if (!family.quick)
        region.capacity.low =
            std::max(region.capacity.low, std::ceil(2 * evidence.blur / region.period.high));
    if (!family.countsRefusals)
        return narrowByRefill(refilling, region, family, evidence);

    const BucketLoad accepted(refilling, region.capacity, {}, evidence);
    for (const auto& check : evidence.withoutRefusals.floors)
        raiseToFloor(region.capacity, accepted, check);
    // The deepest debt depends on the capacity, so narrowing the one narrows the other.
    constexpr int mostRounds = 4;
    for (int round = 0; round < mostRounds; ++round) {
        const auto before = region.capacity;
        if (!narrowByRefill(refilling, region, family, evidence))
            return false;
        if (region.capacity == before)
            break;
    }
    return true;
}

/// Emptied just long enough ago to begin with the tokens that the trace needs.
EarlierUse emptiedBefore(const LimiterSpec& spec, const Region& /*witness*/,
                         const Evidence& evidence)
{
    const double rate = spec.rate.perSecond;
    const double tokens =
        fewestStartingTokens(evidence.ledger(spec.countsRefusals), SmoothClock{}, rate);
    return {spec.capacity, fromSeconds(tokens / rate + evidence.blur / 2)};
}

} // namespace

const Description& tokenBucketDescription()
{
    static constexpr std::array variants{Variant{.prior = 0.30},
                                         Variant{.countsRefusals = true, .prior = 0.02}};
    static constexpr Description description{.refill = Refill::AtRate,
                                             .variants = variants,
                                             .refillsSmoothly = true,
                                             .make = TokenBucket::make,
                                             .narrow = narrowBucket,
                                             .earlierUse = emptiedBefore};
    return description;
}

} // namespace ratescope
