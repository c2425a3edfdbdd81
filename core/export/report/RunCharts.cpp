#include "core/export/report/RunCharts.h"

#include "core/base/Units.h"
#include "core/export/report/ReportParts.h"
#include "core/results/Marks.h"

namespace ratescope {
namespace {

/// More would make the page too large, so the rest are drawn as one for each outcome.
constexpr std::size_t mostStatuses = 24;
constexpr std::uint16_t otherStatuses = 0xffff;

std::vector<Look> outcomeLooks()
{
    std::vector<Look> series(allOutcomes.size());
    std::ranges::transform(allOutcomes, series.begin(), [](Outcome each) { return lookOf(each); });
    return series;
}

/// The unit that suits durations up to `longest`.
std::pair<const char*, double> unitFor(Duration longest)
{
    if (longest < 2s)
        return {"milliseconds", 1e-3};
    if (longest < 10min)
        return {"seconds", 1};
    return {"minutes", 60};
}

} // namespace

RateChart::RateChart(Duration length, std::uint64_t attempts)
    : length_(length),
      slice_(roundTimeStep(std::max<Duration>(
          length / std::clamp<std::int64_t>(static_cast<std::int64_t>(attempts / 5), 20, 120),
          1ms))),
      slices_(static_cast<std::size_t>(std::max<Duration>(length, 0s) / slice_) + 1)
{
}

std::vector<std::uint64_t>& RateChart::countsFor(const Attempt& attempt)
{
    if (const auto known = counts_.find({attempt.outcome, attempt.status}); known != counts_.end())
        return known->second;
    const StatusKey key(attempt.outcome,
                        counts_.size() < mostStatuses ? attempt.status : otherStatuses);
    return counts_.try_emplace(key, slices_).first->second;
}

void RateChart::add(const Attempt& attempt)
{
    const auto slice =
        static_cast<std::size_t>(std::max(attempt.sent, Instant()).time_since_epoch() / slice_);
    lastEnd_ = std::max(lastEnd_, attempt.ended());
    ++countsFor(attempt)[std::min(slice, slices_ - 1)];
}

double RateChart::peak() const
{
    std::vector<std::uint64_t> stacks(slices_);
    for (const auto& [key, counts] : counts_)
        std::ranges::transform(stacks, counts, stacks.begin(), std::plus());
    return static_cast<double>(std::ranges::max(stacks)) / toSeconds(slice_);
}

Html RateChart::html(const std::vector<RunEvent>& events, double top) const
{
    std::vector<StatusKey> keys;
    keys.reserve(counts_.size());
    for (const auto& status : counts_)
        keys.push_back(status.first);
    auto series = looksOf(keys);
    for (std::size_t index = 0; index < keys.size(); ++index) {
        if (keys[index].second == otherStatuses)
            series[index].label = "other";
    }
    const auto paceLine = series.size();
    series.push_back(paceLook());
    SvgChart chart({.length = length_,
                    .top = std::max(top, peak()),
                    .unit = "attempts a second, in slices of " + describeDuration(slice_)},
                   series);
    for (std::size_t slice = 0; slice < slices_; ++slice) {
        const Instant from{slice_ * static_cast<std::int64_t>(slice)};
        double low = 0;
        for (std::size_t index = 0; index < keys.size(); ++index) {
            const double rate =
                static_cast<double>(counts_.at(keys[index])[slice]) / toSeconds(slice_);
            if (rate > 0)
                chart.addBar(index, from, from + slice_, low, low + rate);
            low += rate;
        }
    }
    for (const auto& event : events) {
        chart.addEvent(event, false);
        if (const auto* pace = event.as<RunEvent::Pace>(); pace && event.at < lastEnd_)
            chart.addStep(paceLine, event.at, pace->perSecond);
    }
    chart.addStep(paceLine, lastEnd_, 0);
    return chart.html("Attempts a second over time, stacked by status");
}

Html roomChart(const RunDigest& digest, Duration length)
{
    constexpr int laneHeight = 46;
    // About three pixels each, which bounds the size of the page.
    constexpr int steps = 300;
    constexpr std::size_t longestName = 80;
    const auto& lanes = digest.room.lanes();
    if (lanes.empty())
        return {};
    SvgChart::Frame frame{.length = length,
                          .unit = "each from empty to full",
                          .height = laneHeight * static_cast<int>(lanes.size())};
    for (const auto& lane : lanes)
        frame.strips.push_back(shortened(lane.name, longestName));
    // For each source, its tint and then itself.
    std::vector<Look> looks;
    for (const auto& series : lanes.front().series()) {
        const auto look = lookOf(series.first);
        looks.insert(looks.end(), {{"", look.glyph, look.hue, roomTint}, look});
    }
    SvgChart chart(std::move(frame), std::move(looks));
    const TimeRange run{Instant(), Instant{digest.summary.elapsed}};
    for (std::size_t strip = 0; strip < lanes.size(); ++strip) {
        for (const auto& [source, room] : lanes[strip].series()) {
            const auto tint = 2 * static_cast<std::size_t>(source);
            for (const auto& [time, low, high] : room->stretches(run, length / steps)) {
                if (lanes[strip].trueLevel.isEmpty())
                    chart.addBlock(tint, strip, time, 0, high);
                chart.addBlock(tint + 1, strip, time, source == RoomSource::TrueLevel ? 0 : low,
                               high);
            }
        }
    }
    return chart.html("The room left under each limit over time");
}

Html runCharts(const RunSource& run, const RunDigest& digest)
{
    const auto& totals = digest.summary.totals;
    if (totals.attempts == 0)
        return {};
    const auto length = std::max(digest.summary.elapsed, totals.lastEnd.time_since_epoch());
    const auto slowest = totals.latency.percentile(1);
    const auto waitUnit = unitFor(digest.longestWait);
    const auto latencyUnit = unitFor(slowest);

    auto laneLooks = outcomeLooks();
    laneLooks.push_back(lostCallLook());
    laneLooks.insert(laneLooks.begin(), waitBarLook());
    const auto lostSeries = laneLooks.size() - 1;
    SvgChart lanes({.length = length,
                    .top = static_cast<double>(digest.lastCall),
                    .unit = "call",
                    .height = digest.lastCall < 10 ? 120 : 280,
                    .marks = totals.attempts,
                    .isLanes = true},
                   std::move(laneLooks));
    RateChart rates(length, totals.attempts);
    SvgChart waits({.length = length,
                    .top = toSeconds(digest.longestWait) / waitUnit.second,
                    .unit = waitUnit.first,
                    .marks = totals.retries},
                   {lookOf(allWaitSeries[0]), lookOf(allWaitSeries[1]), lookOf(allWaitSeries[2])});
    SvgChart latencies({.length = length,
                        .top = toSeconds(slowest) / latencyUnit.second,
                        .unit = latencyUnit.first,
                        .height = 130,
                        .marks = totals.attempts},
                       outcomeLooks());
    run.read([&](const RunBatch& batch) {
        for (const auto& attempt : batch.attempts) {
            const auto outcome = static_cast<std::size_t>(attempt.outcome);
            lanes.addMark(1 + outcome, attempt.sent, attempt.call);
            if (losesCall(attempt.reason))
                lanes.addMark(lostSeries, attempt.sent, attempt.call);
            rates.add(attempt);
            if (attempt.delivery == Delivery::Answered)
                latencies.addMark(outcome, attempt.sent,
                                  toSeconds(attempt.latency) / latencyUnit.second);
            if (!attempt.wait)
                continue;
            lanes.addSpan(0, attempt.ended(), attempt.ended() + *attempt.wait, attempt.call);
            for (const auto& mark : {placeWait(attempt), placeHint(attempt)}) {
                if (mark && Duration(mark->value) <= digest.longestWait)
                    waits.addMark(mark->series, mark->time,
                                  toSeconds(Duration(mark->value)) / waitUnit.second);
            }
        }
    });
    for (const auto& event : digest.events) {
        if (const auto* missed = event.as<RunEvent::MissedDeadline>())
            lanes.addMark(lostSeries, event.at, missed->call);
        lanes.addEvent(event, true);
        waits.addEvent(event, false);
    }

    Html html;
    // A probe's requests are not calls that wait and try again.
    if (run.info.kind != RunKind::Probe)
        html += htmlSection(chartTitles::attempts,
                            lanes.html("A lane for each call, with its attempts and waits"));
    html += htmlSection(chartTitles::statuses, rates.html(digest.events));
    html += htmlSection(chartTitles::room, roomChart(digest, length));
    if (totals.retries > 0)
        html += htmlSection(chartTitles::waits, waits.html("The length of each wait over time"));
    if (totals.latency.count() > 0)
        html += htmlSection("Latency",
                            latencies.html("The latency of each answered attempt over time"));
    return html;
}

} // namespace ratescope
