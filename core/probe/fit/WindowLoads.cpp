#include "core/probe/fit/Loads.h"

namespace ratescope {

double excusedUntil(const Region& region, const Family& family, const Evidence& evidence)
{
    if (!family.partlySpent)
        return -unbounded;
    if (evidence.renewals.empty())
        return region.firstEnd.high;
    return std::min(region.firstEnd.high, std::nextafter(evidence.renewals.front().low, unbounded));
}

double leastInAnyWindow(const Ledger& ledger, const RoomCheck& check, double window)
{
    return (check.charged - ledger.sure.maybeBefore(check.arrival.high - window)) / 2.0 -
           check.spare;
}

LogLoad::LogLoad(const Region& region, const Family& family, const Evidence& evidence)
    : ledger_(evidence.ledger(family.countsRefusals)), window_(region.period),
      excusedUntil_(excusedUntil(region, family, evidence))
{
}

double LogLoad::least(const RoomCheck& check) const
{
    return check.charged - ledger_.sure.maybeBefore(check.arrival.high - window_.low);
}

double LogLoad::most(const RoomCheck& check) const
{
    if (check.arrival.low < excusedUntil_)
        return unbounded;
    return check.charged - ledger_.possible.surelyBefore(check.arrival.low - window_.high);
}

Range WindowGrid::position(double time) const
{
    const Range since{time - origin.high, time - origin.low};
    return {std::max(since.low / (since.low < 0 ? window.low : window.high), -1.0),
            std::max(since.high / (since.high < 0 ? window.high : window.low), -1.0)};
}

Range WindowGrid::start(double number) const
{
    if (number < 0)
        return {dawn, dawn > -unbounded ? origin.high - window.low : dawn};
    return {origin.low + number * window.low, origin.high + number * window.high};
}

ClockWindowLoad::ClockWindowLoad(const Region& region, const Family& family,
                                 const Evidence& evidence)
    : ledger_(evidence.withoutRefusals), grid_{region.firstEnd, region.period},
      excusedUntil_(excusedUntil(region, family, evidence)),
      possible_(std::ranges::all_of(evidence.renewals, [this](Range renewal) {
          return std::floor(grid_.position(renewal.high).high) > grid_.position(renewal.low).low;
      }))
{
}

double ClockWindowLoad::least(const RoomCheck& check) const
{
    const double start = grid_.start(std::floor(grid_.position(check.arrival.high).high)).high;
    return std::max<double>(check.charged - ledger_.sure.maybeBefore(start),
                            leastInAnyWindow(ledger_, check, grid_.window.low));
}

double ClockWindowLoad::most(const RoomCheck& check) const
{
    const double time = check.arrival.low;
    if (time < excusedUntil_)
        return unbounded;
    const double start = grid_.start(std::floor(grid_.position(time).low)).low;
    return check.charged - ledger_.possible.surelyBefore(std::max(start, time - grid_.window.high));
}

OpenedWindowLoad::OpenedWindowLoad(const Region& region, const Family& family,
                                   const Evidence& evidence, Forks& forks)
    : ledger_(evidence.withoutRefusals), window_(region.period),
      excusedUntil_(excusedUntil(region, family, evidence))
{
    const auto timeOf = [](const std::vector<double>& times, int index) {
        if (index < 0 || index >= std::ssize(times))
            return unbounded;
        return times[static_cast<std::size_t>(index)];
    };
    const auto& [sure, possible, floors, ceilings] = ledger_;
    Opening opening{Range::exactly(-unbounded), Range::exactly(-unbounded)};
    Range end = region.firstEnd;
    auto renewal = evidence.renewals.begin();
    while (possible_ && opening.start.low < unbounded) {
        openings_.push_back(opening);
        renewal = std::find_if(renewal, evidence.renewals.end(),
                               [&](Range range) { return range.low >= opening.start.high; });
        double renewed = unbounded;
        if (renewal != evidence.renewals.end())
            renewed = renewal->high;
        opening = {
            .previousEnd = {end.low, std::min(end.high, renewed)},
            .start = {std::max(end.low, timeOf(possible.earliest, possible.surelyBefore(end.low))),
                      std::min(renewed, timeOf(sure.latest, sure.maybeBefore(end.high)))},
        };
        const int near = possible.maybeBefore(end.high);
        const double lastNear = timeOf(possible.latest, near - 1);
        const double firstClear = timeOf(possible.earliest, near);
        if (opening.start.low <= lastNear && firstClear <= opening.start.high &&
            firstClear < unbounded && firstClear - lastNear > 2 * end.width() &&
            end.width() < 0.2 * window_.low) {
            if (const auto later = forks.next()) {
                opening.start = *later ? Range{firstClear, opening.start.high}
                                       : Range{opening.start.low, lastNear};
                opening.previousEnd.low = *later ? std::nextafter(lastNear, unbounded) : end.low;
                opening.previousEnd.high =
                    std::max(opening.previousEnd.high, opening.previousEnd.low);
            }
        }
        possible_ = !opening.start.empty();
        end = {opening.start.low + window_.low, opening.start.high + window_.high};
    }
    openings_.push_back(opening);
    // A renewal that lies wholly inside one window contradicts it.
    possible_ = possible_ && std::ranges::all_of(evidence.renewals, [this](Range range) {
                    const auto next = std::ranges::partition_point(
                        openings_, [&](const Opening& o) { return o.start.high < range.low; });
                    return next != openings_.end() && next->start.low <= range.high;
                });
}

double OpenedWindowLoad::least(const RoomCheck& check) const
{
    const auto after = std::ranges::partition_point(
        openings_, [&](const Opening& opening) { return opening.start.low <= check.arrival.high; });
    const auto& opening = *std::prev(after);
    // The request that opens a window is the first after the previous one's end.
    return std::max<double>(check.charged - ledger_.sure.maybeBefore(opening.previousEnd.high),
                            leastInAnyWindow(ledger_, check, window_.low));
}

double OpenedWindowLoad::most(const RoomCheck& check) const
{
    const double time = check.arrival.low;
    if (time < excusedUntil_)
        return unbounded;
    const auto after = std::ranges::partition_point(
        openings_, [&](const Opening& opening) { return opening.previousEnd.high <= time; });
    const double start = std::max(std::prev(after)->previousEnd.low, time - window_.high);
    return check.charged - ledger_.possible.surelyBefore(start);
}

} // namespace ratescope
