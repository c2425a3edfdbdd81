#include "core/results/RunStore.h"

namespace ratescope {
namespace {

constexpr std::size_t rowsPerBlock = 256;

TimeRange timeTouchedBy(const Attempt& attempt)
{
    return {attempt.sent, attempt.ended() + attempt.wait.orZero()};
}

Extent extentOf(const Attempt& attempt)
{
    return {attempt.call, attempt.call, waitToShow(attempt)};
}

bool overlap(TimeRange a, TimeRange b)
{
    return a.from <= b.to && b.from <= a.to;
}

} // namespace

void Extent::widen(const Extent& other)
{
    *this = {std::min(firstCall, other.firstCall), std::max(lastCall, other.lastCall),
             std::max(longestWait, other.longestWait)};
}

void RunStore::add(const RunBatch& batch)
{
    for (const auto& attempt : batch.attempts)
        keep(attempt);
    for (const auto& [row, attempt] : batch.settled)
        settle(static_cast<Row>(row), attempt);
    for (const auto& event : batch.events)
        keep(event);
    summary_.add(batch);
}

void RunStore::add(const Attempt& attempt)
{
    keep(attempt);
    summary_.add(attempt);
}

void RunStore::keep(const RunEvent& event)
{
    events_.push_back(event);
    room_.add(event);
    if (const auto* pace = event.as<RunEvent::Pace>())
        paces_.emplace_back(event.at, Rate{pace->perSecond});
    else if (!event.as<RunEvent::Level>())
        markersAndHolds_.push_back(event);
}

void RunStore::keep(const Attempt& attempt)
{
    if (rows_.size() % rowsPerBlock == 0)
        blocks_.emplace_back();
    blocks_.back().cover(attempt);

    auto& times = sendTimes_[{attempt.outcome, attempt.status}];
    times.insert(times.empty() || times.back() <= attempt.sent
                     ? times.end()
                     : std::ranges::upper_bound(times, attempt.sent),
                 attempt.sent);
    rows_.push_back(attempt);
}

void RunStore::settle(Row row, const Attempt& attempt)
{
    rows_[row] = attempt;
    settledRows_.push_back(row);
    blocks_[row / rowsPerBlock].cover(attempt);
    if (losesCall(attempt.reason))
        attemptMarks_.settle(row, attempt);
    waitMarks_.settle(row, attempt);
    hintMarks_.settle(row, attempt);
    waitSpans_.settle(row, attempt);
}

void RunStore::Block::cover(const Attempt& attempt)
{
    const auto touched = timeTouchedBy(attempt);
    time = {std::min(time.from, touched.from), std::max(time.to, touched.to)};
    extent.widen(extentOf(attempt));
}

Extent RunStore::extentIn(TimeRange range) const
{
    Extent extent;
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
        const auto& block = blocks_[index];
        if (range.contains(block.time.from) && range.contains(block.time.to)) {
            extent.widen(block.extent);
        } else if (overlap(range, block.time)) {
            for (auto row = index * rowsPerBlock;
                 row < std::min(rows_.size(), (index + 1) * rowsPerBlock); ++row) {
                if (overlap(range, timeTouchedBy(rows_[row])))
                    extent.widen(extentOf(rows_[row]));
            }
        }
    }
    return extent;
}

void RunStore::forEachAttemptMark(const Viewport& view,
                                  const std::function<void(Row, const Mark&)>& visit) const
{
    attemptMarks_.forEachVisible(rows_, view, visit);
}

void RunStore::forEachWaitSpan(const Viewport& view,
                               const std::function<void(const WaitSpans::Span&)>& visit) const
{
    waitSpans_.forEachVisible(rows_, view, visit);
}

void RunStore::forEachWaitMark(const Viewport& view,
                               const std::function<void(Row, const Mark&)>& visit) const
{
    hintMarks_.forEachVisible(rows_, view, visit);
    waitMarks_.forEachVisible(rows_, view, visit);
}

void RunStore::replay(const BatchSink& take) const
{
    constexpr std::size_t rowsPerBatch = 5000;
    const RunBatch state{.progress = summary_.progress, .now = now(), .names = summary_.names};
    auto batch = state;
    batch.events = events_;
    for (const auto& attempt : rows_) {
        batch.attempts.push_back(attempt);
        if (batch.attempts.size() == rowsPerBatch)
            take(std::exchange(batch, state));
    }
    take(batch);
}

} // namespace ratescope
