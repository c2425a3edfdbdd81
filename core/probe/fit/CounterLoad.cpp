#include "core/probe/fit/Loads.h"

namespace ratescope {
namespace {

double withinOneWindow(double position)
{
    return std::clamp(position, 0.0, 1.0);
}

/// Rounds down as the servers do, but not because of an error in the last digit.
double wholeRequests(double load)
{
    return std::floor(load + 1e-9);
}

} // namespace

CounterLoad::CounterLoad(const Region& region, const Family& family, const Evidence& evidence,
                         Forks& forks)
    : ledger_(evidence.ledger(family.countsRefusals)),
      spent_(region.spent), stretches_{{-unbounded, {region.firstEnd, region.period}}}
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

CounterLoad::Line CounterLoad::lowLine(const RoomCheck& check) const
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
    const double spentGone = withinOneWindow(stretches_.front().grid.position(time).high);
    return {load, 1 - spentGone};
}

CounterLoad::Line CounterLoad::highLine(const RoomCheck& check) const
{
    const double time = check.arrival.low;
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
    const double spentGone = withinOneWindow(stretches_.front().grid.position(time).low);
    return {load, 1 - spentGone};
}

double CounterLoad::least(const RoomCheck& check) const
{
    return wholeRequests(lowLine(check).at(spent_.low));
}

double CounterLoad::most(const RoomCheck& check) const
{
    return wholeRequests(highLine(check).at(spent_.high));
}

Range CounterLoad::narrowSpent(int allowance)
{
    std::vector<Line> floors;
    std::vector<Line> ceilings;
    for (const auto& check : ledger_.floors)
        floors.emplace_back(lowLine(check)).own += check.spare - 1;
    for (const auto& check : ledger_.ceilings)
        ceilings.emplace_back(highLine(check)).own += check.spare + allowance;
    // Each end moves inwards to where the floor and ceiling that clash there meet.
    const auto settle = [&](double spent, double inwards) {
        while (spent_.holds(spent)) {
            const auto height = [spent](Line line) { return line.at(spent); };
            const auto floor = std::ranges::max(floors, {}, height);
            const auto ceiling = std::ranges::min(ceilings, {}, height);
            const double clash = height(floor) - height(ceiling);
            const double closing = inwards * (ceiling.share - floor.share);
            if (clash <= 1e-6)
                return spent;
            spent += inwards * (closing > 0 ? std::ceil(clash / closing - 1e-7) : unbounded);
        }
        return inwards * unbounded;
    };
    return spent_ = {settle(spent_.low, 1), settle(spent_.high, -1)};
}

} // namespace ratescope
