#include "core/probe/QuotaLog.h"

#include <bit>

namespace ratescope {
namespace {

/// The cost is estimated anew after each of the first replies, and then ever less often.
constexpr std::size_t firstReplies = 16;

/// A call that is refused for its cost may be this many times dearer than a typical one.
constexpr double dearCall = 3;

bool canBeFollowed(const Quota& quota)
{
    return quota.enforced && quota.remaining && quota.limit >= 1 && quota.limit <= maxCapacity;
}

} // namespace

std::vector<QuotaReading> inLikelyOrder(std::vector<QuotaReading> ordered)
{
    std::ranges::stable_sort(ordered, {}, &QuotaReading::sent);
    // Of requests that were under way together, the one that saw most left came first.
    for (auto from = ordered.begin(); from != ordered.end();) {
        auto to = from + 1;
        for (auto ended = from->ended; to != ordered.end() && to->sent < ended; ++to)
            ended = std::max(ended, to->ended);
        std::stable_sort(from, to, [](const QuotaReading& a, const QuotaReading& b) {
            return std::pair(a.admission != Admission::Refused, a.remaining) >
                   std::pair(b.admission != Admission::Refused, b.remaining);
        });
        from = to;
    }
    return ordered;
}

bool QuotaTrack::isOf(const Quota& quota) const
{
    return quota.name == first_.name && quota.limit == first_.limit && quota.remaining;
}

void QuotaTrack::add(QuotaReading reading, const Quota* quota)
{
    const bool accepted = reading.admission == Admission::Accepted;
    if (quota) {
        reading.remaining = quota->remaining;
        reading.reset = quota->reset;
        longestReset_ = std::max(longestReset_, quota->reset.value_or(0s));
        const bool isLater = reading.sent >= nowAt_;
        hasJustRisen_ =
            accepted && isLater && !readings_.empty() && quota->remaining >= now_.remaining;
        hasRisen_ |= hasJustRisen_;
        // The more is taken from a bucket, the longer it takes to fill. A window just runs out.
        if (accepted && isLater && quota->remaining < now_.remaining && quota->reset <= now_.reset)
            first_.refills = false;
        if (isLater || quota->remaining <= now_.remaining)
            now_ = *quota;
        now_.refills = first_.refills;
        nowAt_ = std::max(nowAt_, reading.ended);
    }
    readings_.push_back(reading);
    refusals_ += reading.admission == Admission::Refused ? 1 : 0;
    if (accepted)
        estimateCost(reading);
}

void QuotaTrack::estimateCost(const QuotaReading& reading)
{
    if (reading.cost) {
        cost_ = std::max(statedCosts_ > 0 ? cost_ : 1, *reading.cost);
        statedCosts_ += *reading.cost;
        return;
    }
    if (++unstatedCalls_ > firstReplies && !std::has_single_bit(unstatedCalls_))
        return;
    // While some replies of a volley are missing, a fall may span several calls.
    auto all = falls();
    std::ranges::sort(all);
    if (!all.empty())
        cost_ = all[(all.size() - 1) / 2];
    else if (!first_.unit.empty())
        cost_ = std::max(capacity() - first_.remaining.value_or(0), 1.0);
}

std::vector<double> QuotaTrack::falls() const
{
    std::vector<double> all;
    std::optional<double> before;
    for (const auto& reading : readings()) {
        const auto after =
            reading.admission == Admission::Accepted ? reading.remaining : std::nullopt;
        if (before && after && *after < *before)
            all.push_back(*before - *after);
        before = after;
    }
    return all;
}

std::uint32_t QuotaTrack::room() const
{
    return static_cast<std::uint32_t>(std::clamp(now_.remaining.value_or(0), 0.0, capacity()) /
                                      cost_);
}

Instant QuotaTrack::roomAt() const
{
    return nowAt_ + now_.timeToHold(cost_).value_or(0s);
}

void QuotaLog::add(const Attempt& attempt, const Signals& signals)
{
    const auto quotaOf = [&](const QuotaTrack& track) {
        const auto found = std::ranges::find_if(
            signals.quotas, [&](const Quota& quota) { return track.isOf(quota); });
        return found == signals.quotas.end() ? nullptr : &*found;
    };
    const bool accepted = attempt.outcome == Outcome::Success;
    for (const auto& quota : signals.quotas) {
        const auto follows = [&](const QuotaTrack& track) { return track.isOf(quota); };
        if (accepted && canBeFollowed(quota) && tracks_.size() < maxQuotas &&
            std::ranges::none_of(tracks_, follows))
            tracks_.emplace_back(quota);
    }

    const auto lacksRoom = [&](const QuotaTrack& track) {
        const auto* quota = quotaOf(track);
        return attempt.outcome == Outcome::Throttled &&
               (quota ? quota->lacks(track.cost() * (quota->unit.empty() ? 1 : dearCall))
                      : track.room() == 0);
    };
    const auto lacking = std::ranges::count_if(tracks_, lacksRoom);
    sawOtherLimit_ |= attempt.outcome == Outcome::Throttled && lacking == 0;
    for (auto& track : tracks_) {
        const auto& unit = track.first().unit;
        track.add({.sent = attempt.sent - std::max<Duration>(attempt.queued, 0s),
                   .ended = attempt.ended(),
                   .admission = accepted                           ? Admission::Accepted
                                : lacking == 1 && lacksRoom(track) ? Admission::Refused
                                                                   : Admission::Unknown,
                   .cost = unit.empty() ? std::nullopt : amountIn(signals.costs, unit)},
                  quotaOf(track));
    }
}

} // namespace ratescope
