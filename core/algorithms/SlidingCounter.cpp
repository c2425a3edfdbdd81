#include "core/algorithms/LimiterModel.h"
#include "core/algorithms/Narrowing.h"
#include "core/algorithms/WindowBounds.h"

namespace ratescope {
namespace {

/// Estimates a sliding window from two counts: the current window's, plus the previous one's
/// weighted by how much of it is still in view. Windows are aligned to the server's clock or, as
/// in HAProxy, start afresh with the first request after an idle one.
class SlidingCounter final : public LimiterModel<SlidingCounter> {
public:
    SlidingCounter(const LimiterSpec& spec, Duration clockOffset)
        : LimiterModel(spec), window_(spec.window), alignment_(spec.alignment)
    {
        counts_.start =
            Instant{alignment_ == Alignment::Clock ? -(clockOffset % window_) : -forever};
    }

    double remaining(Instant now) const override
    {
        return std::max(capacity() - used(countsAt(now), now), 0.0);
    }

    Duration timeToHold(Instant now, double amount) const override
    {
        const auto counts = countsAt(now);
        const double allowed = capacity() - amount + amountError;
        if (used(counts, now) <= allowed)
            return 0s;
        // In windows from this one's start: when the count that fades, rounded down, is low enough.
        const double windows =
            counts.current <= allowed
                ? 1 - (std::floor(allowed - counts.current) + 1) / counts.previous
                : 2 - std::min((std::floor(allowed) + 1) / counts.current, 1.0);
        return counts.start + scaled(window_, windows) + 1us - now;
    }

    void charge(Instant now, double amount) override
    {
        counts_ = countsAt(now);
        counts_.current += amount;
    }

private:
    struct Counts {
        Instant start;
        double previous = 0;
        double current = 0;
    };

    Counts countsAt(Instant now) const
    {
        if (now - counts_.start < window_)
            return counts_;
        const auto passed = (now - counts_.start) / window_;
        if (passed > 1 && alignment_ == Alignment::FirstRequest)
            return {now};
        return {counts_.start + passed * window_, passed == 1 ? counts_.current : 0, 0};
    }

    /// Servers keep this estimate in whole requests, rounded down.
    double used(const Counts& counts, Instant now) const
    {
        const auto inView = counts.start + window_ - now;
        return counts.current + std::floor(counts.previous * static_cast<double>(inView.count()) /
                                           static_cast<double>(window_.count()));
    }

    Counts counts_;
    Duration window_;
    Alignment alignment_;
};

class CounterLoad {
public:
    CounterLoad(const Region& region, const Family& family, const Evidence& evidence, Forks& forks);

    double least(const RoomCheck& check) const;
    double most(const RoomCheck& check) const;

private:
    struct Stretch {
        double from;
        WindowGrid grid;
    };

    void followRestarts(Forks& forks);
    const WindowGrid& gridAt(const RoomCheck& check) const;

    const Ledger& ledger_;
    double excusedUntil_;
    std::vector<Stretch> stretches_;
};

double withinOneWindow(double position)
{
    return std::clamp(position, 0.0, 1.0);
}

/// Rounds down as the servers do, but not because of an error in the last digit.
double wholeRequests(double load)
{
    return std::floor(load + 1e-9);
}

CounterLoad::CounterLoad(const Region& region, const Family& family, const Evidence& evidence,
                         Forks& forks)
    : ledger_(evidence.ledger(family.countsRefusals)),
      // Earlier use fades during the window after the first.
      excusedUntil_(family.partlySpent ? region.firstEnd.high + region.period.high : -unbounded),
      stretches_{{-unbounded, {region.firstEnd, region.period}}}
{
    if (family.alignment == Alignment::FirstRequest)
        followRestarts(forks);
}

void CounterLoad::followRestarts(Forks& forks)
{
    const auto& [earliest, latest] = ledger_.possible;
    const Range window = stretches_.front().grid.window;
    for (std::size_t i = 1; i < earliest.size(); ++i) {
        if (latest[i] - earliest[i - 1] < window.low)
            continue;
        const auto& grid = stretches_.back().grid;
        const Range previous{grid.position(earliest[i - 1]).low, grid.position(latest[i - 1]).high};
        double first = std::floor(previous.low);
        double last = std::floor(previous.high);
        if (first < last && previous.width() < 0.2 &&
            earliest[i] - latest[i - 1] < 2 * window.high) {
            if (const auto later = forks.next())
                first = last = *later ? last : first;
        }
        // The end of the first window that could pass without a request.
        const Range idleEnd{std::max(grid.start(first + 2).low, earliest[i - 1] + window.low),
                            std::min(grid.start(last + 2).high, latest[i - 1] + 2 * window.high)};
        if (latest[i] < idleEnd.low)
            continue;
        Range origin{earliest[i], latest[i]};
        if (earliest[i] < idleEnd.high && first == last)
            origin.include(idleEnd);
        else if (earliest[i] < idleEnd.high)
            origin.low -= window.high;
        stretches_.push_back({earliest[i], {origin, window, origin.low - window.high}});
    }
}

const WindowGrid& CounterLoad::gridAt(const RoomCheck& check) const
{
    return std::prev(std::ranges::upper_bound(stretches_, check.arrival.low, {}, &Stretch::from))
        ->grid;
}

double CounterLoad::least(const RoomCheck& check) const
{
    const double time = check.arrival.high;
    const auto& grid = gridAt(check);
    const auto since = [&](double start) {
        return std::max(check.charged - ledger_.sure.maybeBefore(start), 0);
    };
    const auto position = grid.position(time);
    double load = unbounded;
    if (position.width() < 1) {
        for (auto n = std::llround(std::floor(position.low)); n <= position.high; ++n) {
            const auto number = static_cast<double>(n);
            const double gone = withinOneWindow(position.high - number);
            load = std::min(load, gone * since(grid.start(number).high) +
                                      (1 - gone) * since(grid.start(number - 1).high));
        }
    } else {
        // Whatever the phase, a request has lost no more weight than its age in windows.
        load = std::max(0.5 * since(time - 0.5 * grid.window.low),
                        0.9 * since(time - 0.1 * grid.window.low));
    }
    return wholeRequests(load);
}

double CounterLoad::most(const RoomCheck& check) const
{
    const double time = check.arrival.low;
    if (time < excusedUntil_)
        return unbounded;
    const auto& grid = gridAt(check);
    const auto since = [&](double start) {
        return check.charged - ledger_.possible.surelyBefore(start);
    };
    const auto position = grid.position(time);
    double load = 0;
    if (position.width() < 1) {
        for (auto n = std::llround(std::floor(position.low)); n <= position.high; ++n) {
            const auto number = static_cast<double>(n);
            const double gone = withinOneWindow(position.low - number);
            load = std::max(load, gone * since(grid.start(number).low) +
                                      (1 - gone) * since(grid.start(number - 1).low));
        }
    } else {
        load = since(time - 2 * grid.window.high);
    }
    return wholeRequests(load);
}

bool narrowCounter(Region& region, const Family& family, const Evidence& evidence)
{
    return narrowEachWay(region, [&](Region& part, Forks& forks) {
        return narrowTo(CounterLoad(part, family, evidence, forks), part, family, evidence);
    });
}

} // namespace

const Description& slidingCounterDescription()
{
    static constexpr std::array variants{
        Variant{.alignment = Alignment::Clock, .prior = 0.09},
        Variant{.alignment = Alignment::Clock, .countsRefusals = true, .prior = 0.09}};
    static constexpr Description description{.variants = variants,
                                             .hasBoundaries = true,
                                             .refillsSmoothly = true,
                                             .mimicsOthers = true,
                                             .make = SlidingCounter::make,
                                             .narrow = narrowCounter};
    return description;
}

} // namespace ratescope
