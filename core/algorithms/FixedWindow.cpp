#include "core/algorithms/LimiterModel.h"
#include "core/algorithms/Narrowing.h"
#include "core/algorithms/WindowBounds.h"

namespace ratescope {
namespace {

/// A count that starts afresh with each window.
class FixedWindow final : public LimiterModel<FixedWindow> {
public:
    FixedWindow(const LimiterSpec& spec, Duration clockOffset)
        : LimiterModel(spec), window_(spec.window), clockOffset_(clockOffset),
          alignment_(spec.alignment)
    {
    }

    double remaining(Instant now) const override
    {
        return now >= end_ ? capacity() : std::max(capacity() - used_, 0.0);
    }

    Duration timeToHold(Instant now, double amount) const override
    {
        return remaining(now) + amountError >= amount ? 0s : end_ - now;
    }

    void charge(Instant now, double amount) override
    {
        if (now >= end_) {
            end_ = endOfWindowOpenedAt(now);
            used_ = 0;
        }
        used_ += amount;
    }

    /// Such a window is a counter with an expiry, and servers lock a client out by moving that.
    void handleLockOut(Instant until) override
    {
        if (alignment_ == Alignment::FirstRequest)
            end_ = until;
    }

private:
    Instant endOfWindowOpenedAt(Instant now) const
    {
        if (alignment_ == Alignment::FirstRequest)
            return now + window_;
        return now + window_ - (now.time_since_epoch() + clockOffset_) % window_;
    }

    Duration window_;
    Duration clockOffset_;
    Instant end_ = Instant{-forever};
    double used_ = 0;
    Alignment alignment_;
};

class ClockWindowLoad {
public:
    ClockWindowLoad(const Region& region, const Family& family, const Evidence& evidence);

    bool possible() const { return possible_; }
    double least(const RoomCheck& check) const;
    double most(const RoomCheck& check) const;

private:
    const Ledger& ledger_;
    WindowGrid grid_;
    double excusedUntil_;
    bool possible_;
};

/// Fixed windows, each opened by the first request after the last one's end.
class OpenedWindowLoad {
public:
    OpenedWindowLoad(const Region& region, const Family& family, const Evidence& evidence,
                     Forks& forks);

    bool possible() const { return possible_; }
    double least(const RoomCheck& check) const;
    double most(const RoomCheck& check) const;

private:
    struct Opening {
        Range previousEnd;
        Range start;
    };

    const Ledger& ledger_;
    Range window_;
    std::vector<Opening> openings_;
    double excusedUntil_;
    bool possible_ = true;
};

/// At most one boundary falls within a window's length, so one side of it got half the requests.
double leastInAnyWindow(const Ledger& ledger, const RoomCheck& check, double window)
{
    return (check.charged - ledger.sure.maybeBefore(check.arrival.high - window)) / 2.0 -
           check.spare;
}

ClockWindowLoad::ClockWindowLoad(const Region& region, const Family& family,
                                 const Evidence& evidence)
    : ledger_(evidence.withoutRefusals), grid_{region.firstEnd, region.period},
      excusedUntil_(excusedUntil(region, family, evidence)),
      possible_(grid_.turnsWithinEach(evidence.renewals))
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

bool narrowWindow(Region& region, const Family& family, const Evidence& evidence)
{
    if (family.alignment == Alignment::Clock)
        return narrowBy<ClockWindowLoad>(region, family, evidence);
    return narrowEachWay(region, [&](Region& part, Forks& forks) {
        return narrowTo(OpenedWindowLoad(part, family, evidence, forks), part, family, evidence);
    });
}

} // namespace

const Description& fixedWindowDescription()
{
    static constexpr std::array variants{Variant{.prior = 0.17},
                                         Variant{.alignment = Alignment::Clock, .prior = 0.14}};
    static constexpr Description description{.variants = variants,
                                             .hasBoundaries = true,
                                             .make = FixedWindow::make,
                                             .narrow = narrowWindow,
                                             .earlierUse = useInFirstWindow};
    return description;
}

} // namespace ratescope
