#include "core/pacing/known/WindowTally.h"

#include "core/algorithms/LimiterModel.h"

namespace ratescope {
namespace {

/// Beyond so many entries, those that end in the same such part of a window are kept as one.
/// That bounds the work for each attempt, and costs at most one part of each window.
constexpr std::int64_t windowParts = 250;

} // namespace

WindowTally::WindowTally(const LimiterSpec& rule)
    : capacity_(rule.capacity), window_(rule.window), kind_(tallyKindOf(rule)),
      beginsWithRequest_(kind_ == TallyKind::FixedWindow &&
                         rule.alignment == Alignment::FirstRequest)
{
}

Instant WindowTally::opensFor(double amount) const
{
    auto opens = longAgo;
    double lacking = held_ + amount - capacity_;
    // What a window holds that begins with the entry, and the first entry after it.
    double inWindow = 0;
    auto after = entries_.begin();
    for (auto entry = entries_.begin(); entry != entries_.end() && lacking > amountError; ++entry) {
        Duration fading{};
        if (kind_ == TallyKind::FadingWindow) {
            for (; after != entries_.end() && after->ends < entry->ends + window_; ++after)
                inWindow += after->amount;
            // Servers round what has faded in the client's favour.
            if (const double toFade = std::ceil(lacking - amountError) - 1; toFade > 0)
                fading = scaled(window_, toFade / std::max(inWindow, toFade));
            inWindow -= entry->amount;
        }
        opens = std::max(opens, entry->ends + fading);
        lacking -= entry->amount;
    }
    return opens;
}

void WindowTally::book(const Booking& booking)
{
    const auto now = booking.earliest;
    const auto over = kind_ == TallyKind::FadingWindow ? now - window_ : now;
    while (!entries_.empty() && entries_.front().settled && entries_.front().ends <= over) {
        held_ -= entries_.front().amount;
        entries_.pop_front();
    }
    // A booking that is still held may have come late enough to open this window itself.
    if (beginsWithRequest_ && now >= own_.latestEnd)
        own_ = {now, (entries_.empty() ? now : own_.earliestEnd) + window_, never};
    held_ = (entries_.empty() ? 0 : held_) + booking.amount;
    entries_.push_back({booking.id, booking.amount, booking.latest + window_, false});
}

Instant WindowTally::endOfWindowOf(const Booking& booking)
{
    auto ends = booking.latest + window_;
    if (beginsWithRequest_ && booking.earliest >= own_.opened) {
        own_.latestEnd = std::min(own_.latestEnd, ends);
        ends = booking.latest < own_.earliestEnd ? own_.latestEnd : ends;
    }
    return kind_ == TallyKind::FixedWindow ? std::min(ends, booking.resetAt) : ends;
}

void WindowTally::settle(const Booking& booking)
{
    const auto entry =
        std::ranges::find(entries_.rbegin(), entries_.rend(), booking.id, &Entry::id).base() - 1;
    held_ += booking.amount - entry->amount;
    *entry = {booking.id, booking.amount, endOfWindowOf(booking), true};
    if (std::ssize(entries_) > windowParts && entry != entries_.begin())
        mergeWithPrevious(entry);
}

void WindowTally::mergeWithPrevious(const std::deque<Entry>::iterator& entry)
{
    const auto partOf = [&](const Entry& one) {
        return one.ends.time_since_epoch() / std::max(window_ / windowParts, 1us);
    };
    auto& previous = *std::prev(entry);
    if (!previous.settled || partOf(previous) != partOf(*entry))
        return;
    previous.amount += entry->amount;
    previous.ends = std::max(previous.ends, entry->ends);
    entries_.erase(entry);
}

void WindowTally::handleOtherUse(const Booking& booking)
{
    own_.earliestEnd = longAgo;
    const auto ends = std::min(booking.latest + window_, booking.resetAt);
    const auto later =
        std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.ends > ends; });
    entries_.insert(later, {booking.id, booking.amount, ends, true});
    held_ += booking.amount;
}

} // namespace ratescope
