#include "core/probe/stages/Story.h"

#include "core/algorithms/Description.h"
#include "core/algorithms/LimiterModel.h"

namespace ratescope {
namespace {

/// Servers read their clocks coarsely.
constexpr Duration clockSlack = 3ms;
/// A rise of this share of the capacity tells a bucket's rate far better than one of a single call.
constexpr double tellingRise = 0.25;

class Replayer {
public:
    Replayer(const Story& story, Instant start)
        : story_(story), description_(descriptionOf(story.rule.algorithm)),
          window_(refillTime(story.rule)), start_(start),
          chargedAt_(start_ - scaled(window_, story.phase))
    {
        // The offset puts a boundary at `chargedAt_`, and keeps the server's clock above zero.
        limiter_ = makeLimiter(story.rule, 2 * window_ - chargedAt_.time_since_epoch() % window_);
        if (story.earlier > 0)
            limiter_->charge(chargedAt_, story.earlier);
    }

    bool explains(const QuotaReading& reading)
    {
        quickest_ = std::min(quickest_, reading.ended - reading.sent);
        slowest_ = std::max(slowest_, reading.ended - reading.sent);
        // An error in the period adds up, except where each window is opened by a request.
        const bool drifts =
            description_.refillsSmoothly || story_.rule.alignment == Alignment::Clock;
        const auto slack = clockSlack + (slowest_ - quickest_) / 2 +
                           scaled(window_, story_.phaseError) +
                           scaled(drifts ? reading.ended - start_ : window_, story_.coarseness);
        const auto earliest = std::max(chargedAt_, reading.sent - slack);
        const auto latest = std::max(earliest, reading.ended + slack);
        const auto likeliest =
            std::max(earliest, reading.sent + (reading.ended - reading.sent) / 2);
        const auto cost = reading.cost ? Range::exactly(*reading.cost) : story_.cost;

        // Servers differ in how they round a count that is weighted over two windows.
        const double rounding = description_.mimicsOthers ? 1 - amountError : 0;
        if (reading.sent > doubtedAt_ + window_)
            doubt_ = 0;

        if (reading.admission == Admission::Unknown) {
            doubt_ += cost.high;
            doubtedAt_ = reading.ended;
            return true;
        }
        const Range room{limiter_->remaining(earliest), limiter_->remaining(latest)};
        if (reading.admission == Admission::Refused) {
            // It may have come before a request that has been replayed already.
            const double refilledSince =
                description_.refillsSmoothly
                    ? story_.rule.rate.perSecond * toSeconds(earliest - reading.sent + slack)
                    : 0;
            if (room.low - refilledSince >= cost.high + doubt_ + rounding)
                return false;
            // If only failed requests can have filled a window, it stays full until its end.
            if (const double owed = room.low - cost.high + 1;
                owed > 0 && description_.resetsAtOnce()) {
                limiter_->charge(chargedAt_ = earliest, owed);
                doubt_ = std::max(doubt_ - owed, 0.0);
            }
            if (story_.rule.countsRefusals)
                limiter_->charge(chargedAt_ = earliest, cost.low);
            return explainsReset(reading, earliest, latest - earliest);
        }
        Range before{cost.low - rounding, unbounded};
        if (const auto left = reading.remaining) {
            // What is left of a smooth refill may be rounded either way.
            const double roundedUp = description_.refillsSmoothly ? std::min(*left, 1.0) : 0;
            before = {*left - roundedUp + before.low, *left + cost.high + doubt_ + 1 - amountError};
        }
        if (!before.overlaps(room))
            return false;
        const double likely = limiter_->remaining(likeliest);
        const bool isPlaced = description_.refillsSmoothly || before.holds(likely);
        if (isPlaced)
            chargedAt_ = likeliest;
        else if (likely < before.low)
            chargedAt_ = std::min(latest, likeliest + limiter_->timeToHold(likeliest, before.low));
        else
            chargedAt_ = earliest;
        charge(cost, reading.remaining);
        return explainsReset(reading, chargedAt_, latest - earliest);
    }

    Survivor survivor() const
    {
        const double capacity = story_.rule.capacity;
        const double meanCost = spent_ / std::max(calls_, 1);
        const double gain =
            std::max(description_.refillsSmoothly ? tellingRise * capacity : 0, meanCost);
        const double wanted =
            std::min(std::floor(limiter_->remaining(chargedAt_) + gain), capacity);
        return {story_, meanCost, chargedAt_ + limiter_->timeToHold(chargedAt_, wanted)};
    }

private:
    /// What is said to be left settles what this call cost, and what failed ones were charged.
    void charge(Range cost, std::optional<double> left)
    {
        const double amount = left ? std::clamp(std::floor(limiter_->remaining(chargedAt_)) - *left,
                                                cost.low, cost.high + std::exchange(doubt_, 0))
                                   : cost.low;
        limiter_->charge(chargedAt_, amount);
        spent_ += std::min(amount, cost.high);
        ++calls_;
    }

    /// Servers mean the whole quota's return, its next rise, or room for another call.
    bool explainsReset(const QuotaReading& reading, Instant at, Duration blur) const
    {
        if (!reading.reset || !story_.resetError)
            return true;
        const double capacity = story_.rule.capacity;
        const auto isMeant = [&](double amount) {
            const auto error =
                *reading.reset - limiter_->timeToHold(at, std::min(amount, capacity));
            return error >= -story_.resetError->early - blur &&
                   error <= story_.resetError->late + blur;
        };
        const double left = limiter_->remaining(at);
        return isMeant(capacity) || isMeant(std::floor(left) + 1) ||
               (left < story_.cost.high && isMeant(story_.cost.high));
    }

    const Story& story_;
    const Description& description_;
    Duration window_;
    Instant start_;
    Instant chargedAt_;
    /// Each call is placed in the middle of its latency, so uneven ones misplace what it opens.
    Duration quickest_ = forever;
    Duration slowest_{};
    std::unique_ptr<Limiter> limiter_;
    /// What failed requests may have been charged, and when the last of them ended.
    double doubt_ = 0;
    Instant doubtedAt_;
    double spent_ = 0;
    int calls_ = 0;
};

} // namespace

std::optional<Survivor> replay(const Story& story, std::span<const QuotaReading> readings)
{
    Replayer replayer(story, readings.front().sent);
    if (!std::ranges::all_of(readings, [&](const auto& seen) { return replayer.explains(seen); }))
        return std::nullopt;
    return replayer.survivor();
}

} // namespace ratescope
