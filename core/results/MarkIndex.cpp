#include "core/results/MarkIndex.h"

#include <bit>

namespace ratescope {
namespace {

/// Finer bands than this would cost more memory than reading their few rows costs time.
constexpr int finestMarkShift = 4;

/// Bands are 2^shift values high, and no higher than one step.
int shiftFor(const Viewport& view)
{
    return std::clamp(
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(view.valueStep))) - 1, 0, 32);
}

/// The first entry after `from` at or after `time`. It looks first as far ahead as it had to
/// the last time, `stride`, which saves most of a binary search's trips to memory.
template <class Iterator>
Iterator firstFrom(Instant time, Iterator from, Iterator end, std::ptrdiff_t& stride)
{
    auto low = from + 1;
    auto high = from + std::min(stride + stride / 4 + 1, end - from);
    while (high != end && high->time < time) {
        low = high + 1;
        high += std::min(high - from, end - high);
    }
    const auto found =
        std::partition_point(low, high, [&](const auto& entry) { return entry.time < time; });
    stride = found - from;
    return found;
}

void addWait(std::vector<TimeRange>& spans, const Attempt& attempt)
{
    TimeRange added{attempt.ended(), attempt.ended() + attempt.wait.orZero()};
    const auto first = std::ranges::lower_bound(spans, added.from, {}, &TimeRange::to);
    const auto end = std::ranges::upper_bound(first, spans.end(), added.to, {}, &TimeRange::from);
    if (first != end)
        added = {std::min(added.from, first->from), std::max(added.to, std::prev(end)->to)};
    spans.insert(spans.erase(first, end), added);
}

} // namespace

const MarkIndex::Filing& MarkIndex::filingFor(const Rows& rows, int shift)
{
    if (filing_.shift != shift)
        filing_ = {.shift = shift};
    // Neighbouring rows mostly share a band, which then need not be looked up.
    std::array<std::pair<std::uint64_t, std::vector<Entry>*>, 256> latest{};
    for (auto row = rows.begin() + filing_.filed; row != rows.end(); ++row, ++filing_.filed) {
        const auto mark = place_(*row);
        if (!mark)
            continue;
        const auto floor = mark->value >> shift;
        auto& [key, band] = latest[(floor * 8 + mark->series) % latest.size()];
        if (!band || key != floor)
            band = &filing_.bands[{mark->series, key = floor}];
        file(*band, filing_.filed, *mark);
    }
    return filing_;
}

void MarkIndex::file(std::vector<Entry>& band, Row row, const Mark& mark)
{
    filing_.seriesCount = std::max<std::uint8_t>(filing_.seriesCount, mark.series + 1);
    // Rows come nearly in order, so the place is at or close to the end.
    const auto before = std::find_if(band.rbegin(), band.rend(),
                                     [&](const Entry& entry) { return entry.time <= mark.time; });
    const auto floor = mark.value >> filing_.shift << filing_.shift;
    band.insert(before.base(), {mark.time, row, static_cast<std::uint32_t>(mark.value - floor)});
}

void MarkIndex::settle(Row row, const Attempt& attempt)
{
    if (const auto mark = place_(attempt); mark && row < filing_.filed)
        file(filing_.bands[{mark->series, mark->value >> filing_.shift}], row, *mark);
}

void MarkIndex::forEachVisible(const Rows& rows, const Viewport& view,
                               const std::function<void(Row, const Mark&)>& visit)
{
    const bool bandsAreFine = shiftFor(view) >= finestMarkShift;
    const int shift = std::max(shiftFor(view), finestMarkShift);
    const auto& filing = filingFor(rows, shift);

    for (std::uint8_t series = 0; series < filing.seriesCount; ++series) {
        const auto lastBand = filing.bands.upper_bound({series, view.highest >> shift});
        for (auto band = filing.bands.lower_bound({series, view.lowest >> shift}); band != lastBand;
             ++band) {
            const auto& entries = band->second;
            // For a band higher than a step: until when each of its values is covered.
            std::array<Instant, 1 << finestMarkShift> covered;
            covered.fill(view.time.from);
            std::ptrdiff_t stride = 1;
            auto entry = std::ranges::lower_bound(entries, view.time.from, {}, &Entry::time);
            while (entry != entries.end() && entry->time <= view.time.to) {
                auto& until = covered[bandsAreFine ? 0 : entry->height];
                if (entry->time >= until) {
                    visit(entry->row,
                          {entry->time, (band->first.second << shift) + entry->height, series});
                    until = entry->time + view.timeStep;
                }
                entry = bandsAreFine ? firstFrom(until, entry, entries.end(), stride) : entry + 1;
            }
        }
    }
}

void WaitSpans::settle(Row row, const Attempt& attempt)
{
    for (auto& [shift, filing] : filings_) {
        if (attempt.wait && row < filing.filed)
            addWait(filing.bands[attempt.call >> shift], attempt);
    }
}

void WaitSpans::forEachVisible(const Rows& rows, const Viewport& view,
                               const std::function<void(const Span&)>& visit)
{
    const int shift = shiftFor(view);
    auto& filing = filings_[shift];
    for (; filing.filed < rows.size(); ++filing.filed) {
        if (const auto& attempt = rows[filing.filed]; attempt.wait)
            addWait(filing.bands[attempt.call >> shift], attempt);
    }

    const auto lastBand = filing.bands.upper_bound(view.highest >> shift);
    for (auto entry = filing.bands.lower_bound(view.lowest >> shift); entry != lastBand; ++entry) {
        const auto& [band, spans] = *entry;
        for (auto span = std::ranges::lower_bound(spans, view.time.from, {}, &TimeRange::to);
             span != spans.end() && span->from <= view.time.to;) {
            visit({*span, band << shift, ((band + 1) << shift) - 1});
            span = std::ranges::lower_bound(span + 1, spans.end(), span->to + view.timeStep / 4, {},
                                            &TimeRange::to);
        }
    }
}

} // namespace ratescope
