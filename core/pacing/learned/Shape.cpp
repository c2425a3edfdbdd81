#include "core/pacing/learned/Shape.h"

#include "core/algorithms/Description.h"
#include "core/base/Random.h"
#include "core/pacing/learned/Spans.h"

namespace ratescope::learned {
namespace {

// In seconds to regain the whole capacity, and in natural logarithms of that.
constexpr double shortestRefill = 0.005;
constexpr double longestRefill = 20'000;
constexpr double gridStep = 0.09;
constexpr double finestCell = 2e-4;
/// A limit that refills in less than this explains any burst, but few are set that way.
constexpr double blink = 0.5;
/// A server's clock for a client often starts with the client's first request.
constexpr double startedByUs = 0.15;
/// Of fixed windows, those that stand in a chain of middlewares, or count every request.
constexpr double chainedShare = 0.5;
/// An advertised window outweighs all the others together.
constexpr double advertisedShare = 20;

/// Of buckets, those that refill in steps: of a round length, and of a twentieth of the burst or
/// more, since smaller ones pass for a smooth refill.
constexpr double steppedShare = 0.2;
constexpr std::array stepLengths{100ms,  200ms,  250ms,  300ms,  400ms,  500ms,
                                 1000ms, 1500ms, 2000ms, 3000ms, 5000ms, 10'000ms};
constexpr int stepSizes = 12;
constexpr double stepSizeRatio = 0.25;
constexpr int phasesOfStep = 6;

/// Of buckets that count calls, those with a round rate: a whole number for each second, or a
/// multiple of five for each minute. A bucket adds up any error in its rate, so only an exact one
/// holds for a long job.
constexpr double roundRateShare = 0.35;
constexpr double perMinuteShare = 0.25;
constexpr int roundRates = 60;

constexpr std::array<std::pair<Penalty, double>, 2> penaltyShares{
    {{Penalty::LocksOut, 0.15}, {Penalty::LocksOutAnew, 0.05}}};
/// A lock-out much shorter than its limit's window changes little.
constexpr int mostWindowPerLockOut = 4;

/// A likelier window is tried at more phases.
int phasesOf(double share)
{
    constexpr double phasesIfCertain = 130;
    return std::clamp(static_cast<int>(phasesIfCertain * std::sqrt(share)), 8, 48);
}

class ShapeList {
public:
    ShapeList(const Clues& clues, Random& random) : clues_(clues), random_(random) {}

    void addVariant(Algorithm algorithm, const Variant& variant)
    {
        const Shape kind{.spec = {.algorithm = algorithm,
                                  .alignment = variant.alignment,
                                  .countsRefusals = variant.countsRefusals},
                         .measure = clues_.measure,
                         .mass = clues_.share * variant.prior};
        if (limitsConcurrency(algorithm)) {
            if (clues_.measure == Measure())
                shapes.push_back(kind);
            return;
        }
        const bool mayBeRound = !variant.countsRefusals && !clues_.measure.unit;
        addGrid(kind, hasWindow(algorithm) ? 1 - roundShare
                                           : 1 - steppedShare - (mayBeRound ? roundRateShare : 0));
        if (hasWindow(algorithm)) {
            for (const auto& [length, share] : roundSpans)
                add(kind, toSeconds(length), 1, roundShare * share, 0);
        } else if (!variant.countsRefusals) {
            addSteps(kind);
            if (mayBeRound)
                addRoundRates(kind);
        }
        if (clues_.window > 1ms && clues_.window <= maxWindow && clues_.limit >= 1)
            add(kind, toSeconds(clues_.window.value_or(1s)), clues_.limit.value_or(1),
                advertisedShare, 0);
    }

    void addPenalties()
    {
        if (2 * clues_.longestShut < LockOut::shortestConsidered)
            return;
        for (std::size_t index = 0, count = shapes.size(); index < count; ++index) {
            auto shape = shapes[index];
            if (shape.spec.countsRefusals || shape.spec.step ||
                limitsConcurrency(shape.spec.algorithm) ||
                shape.spec.window > mostWindowPerLockOut * clues_.longestShut)
                continue;
            for (const auto& [penalty, share] : penaltyShares) {
                shape.penalty = penalty;
                shape.mass = share * shapes[index].mass;
                shapes.push_back(shape);
            }
        }
    }

    std::vector<Shape> shapes;

private:
    void add(Shape shape, double refill, double capacity, double share, double width)
    {
        shape.spec.rate = {capacity / refill};
        shape.spec.window = fromSeconds(refill);
        shape.boundary = clues_.start;
        shape.mass *= share;
        shape.scaleWidth = width;
        if (shape.spec.alignment != Alignment::Clock && !shape.spec.step) {
            shapes.push_back(shape);
            return;
        }
        const int phases = shape.spec.step ? phasesOfStep : width == 0 ? phasesOf(share) : 1;
        if (width == 0) {
            shapes.push_back(shape);
            shapes.back().mass *= startedByUs;
        }
        shape.mass /= phases;
        shape.phaseWidth = 1.0 / phases;
        const double shift = random_.unit();
        for (int phase = 0; phase < phases; ++phase) {
            shape.boundary = clues_.start + scaled(shape.period(), (phase + shift) / phases);
            shapes.push_back(shape);
        }
    }

    void addGrid(const Shape& kind, double share)
    {
        const double ratio = std::exp(gridStep);
        const auto steps = static_cast<int>(std::log(longestRefill / shortestRefill) / gridStep);
        double refill = shortestRefill * std::exp(random_.unit() * gridStep);
        double under = oddSpansUnder(refill);
        for (int step = 0; step < steps; ++step, refill *= ratio) {
            const double before = std::exchange(under, oddSpansUnder(refill * ratio));
            add(kind, refill, clues_.burst, share * (under - before) * rarityOf(refill), gridStep);
        }
    }

    double rarityOf(double refill) const
    {
        return clues_.burstCalls > 3 ? std::pow(std::min(refill / blink, 1.0), 2) : 1;
    }

    /// Every doubling is about as likely, and every fifth number stands for its neighbours too.
    void addRoundRates(const Shape& kind)
    {
        constexpr int rounder = 5;
        const auto weightOf = [](int count) {
            return (count % rounder == 0 ? rounder : 1.0) / count;
        };
        double total = 0;
        for (int count = 1; count <= roundRates; ++count)
            total += weightOf(count);
        for (int count = 1; count <= roundRates; ++count) {
            for (const auto& [rate, share] : {std::pair(1.0 * count, 1 - perMinuteShare),
                                              std::pair(rounder * count / 60.0, perMinuteShare)}) {
                const double refill = std::min(clues_.burst / rate, longestRefill);
                add(kind, refill, refill * rate,
                    roundRateShare * share * weightOf(count) / total * rarityOf(refill), 0);
            }
        }
    }

    void addSteps(Shape kind)
    {
        for (const auto step : stepLengths) {
            kind.spec.step = step;
            const double shift = random_.unit();
            for (int size = 0; size < stepSizes; ++size)
                add(kind, toSeconds(step) * std::exp((size + shift) * stepSizeRatio), clues_.burst,
                    steppedShare / stepLengths.size() / stepSizes, stepSizeRatio);
        }
    }

    const Clues& clues_;
    Random& random_;
};

} // namespace

bool Shape::canSplit() const
{
    return std::max(scaleWidth, phaseWidth) > finestCell;
}

std::vector<Shape> allShapes(const Clues& clues, Random& random)
{
    ShapeList list(clues, random);
    for (const auto algorithm : allAlgorithms) {
        const auto& description = descriptionOf(algorithm);
        for (const auto& variant : description.variants) {
            list.addVariant(algorithm, variant);
            // Such a window may yet count what another limit refuses.
            if (description.resetsAtOnce() && clues.mayBeChained)
                list.addVariant(algorithm, {variant.alignment, true, chainedShare * variant.prior});
        }
    }
    list.addPenalties();
    return std::move(list.shapes);
}

std::vector<Shape> splitShape(const Shape& shape, Random& random)
{
    constexpr int parts = 4;
    const bool bothWays = shape.scaleWidth > 0 && shape.phaseWidth > 0;
    const int perSide = bothWays ? 2 : parts;
    const auto offset = [&](int place) { return (place + random.unit()) / perSide - 0.5; };

    auto part = shape;
    part.mass /= parts + 1;
    part.scaleWidth /= perSide;
    part.phaseWidth /= perSide;
    std::vector<Shape> children(parts + 1, part);
    for (int place = 0; place < parts; ++place) {
        auto& child = children[place + 1];
        const double scale = std::exp(shape.scaleWidth * offset(place % perSide));
        const double phase = shape.phaseWidth * offset(bothWays ? place / perSide : place);
        child.spec.rate.perSecond /= scale;
        child.spec.window = scaled(shape.spec.window, scale);
        child.boundary += scaled(shape.period(), phase);
    }
    return children;
}

} // namespace ratescope::learned
