#include "core/store/MarkIndex.h"

#include <bit>

namespace ratescope {
namespace {

/// Finer bands than this would cost more memory than reading their few rows costs time.
constexpr int finestMarkShift = 4;

/// Bands are 2^shift values high, and no higher than one step.
int shiftFor(const Viewport& view)
{
    return std::max(
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(view.valueStep))) - 1, 0);
}

void merge(std::vector<TimeRange>& spans, TimeRange added)
{
    const auto first = std::ranges::lower_bound(spans, added.from, {}, &TimeRange::to);
    const auto end = std::ranges::upper_bound(first, spans.end(), added.to, {}, &TimeRange::from);
    if (first != end)
        added = {std::min(added.from, first->from), std::max(added.to, std::prev(end)->to)};
    spans.insert(spans.erase(first, end), added);
}

} // namespace

const MarkIndex::Filing& MarkIndex::filingFor(const Rows& rows, int shift)
{
    auto& filing = filings_[shift];
    for (; filing.filed < rows.size(); ++filing.filed) {
        const auto mark = place_(rows[filing.filed]);
        if (!mark)
            continue;
        filing.seriesCount = std::max<std::uint8_t>(filing.seriesCount, mark->series + 1);
        auto& band = filing.bands[{mark->series, mark->value >> shift}];
        // Rows come nearly in order, so the place is at or close to the end.
        const auto before = std::find_if(band.rbegin(), band.rend(), [&](Row row) {
            return place_(rows[row])->time <= mark->time;
        });
        band.insert(before.base(), filing.filed);
    }
    return filing;
}

void MarkIndex::forEachVisible(const Rows& rows, const Viewport& view,
                               const std::function<void(Row, const Mark&)>& visit)
{
    const bool bandsAreFine = shiftFor(view) >= finestMarkShift;
    const int shift = std::max(shiftFor(view), finestMarkShift);
    const auto& filing = filingFor(rows, shift);
    const auto timeOf = [&](Row row) { return place_(rows[row])->time; };

    for (std::uint8_t series = 0; series < filing.seriesCount; ++series) {
        const auto lastBand = filing.bands.upper_bound({series, view.highest >> shift});
        for (auto entry = filing.bands.lower_bound({series, view.lowest >> shift});
             entry != lastBand; ++entry) {
            const auto& band = entry->second;
            // For a band higher than a step: until when each of its values is covered.
            std::array<Instant, 1 << finestMarkShift> covered;
            covered.fill(view.time.from);
            for (auto row = std::ranges::lower_bound(band, view.time.from, {}, timeOf);
                 row != band.end();) {
                const auto mark = *place_(rows[*row]);
                if (mark.time > view.time.to)
                    break;
                auto& until = covered[bandsAreFine ? 0 : mark.value % covered.size()];
                if (mark.time >= until) {
                    visit(*row, mark);
                    until = mark.time + view.timeStep;
                }
                row = bandsAreFine
                          ? std::ranges::lower_bound(row + 1, band.end(), until, {}, timeOf)
                          : row + 1;
            }
        }
    }
}

void WaitSpans::forEachVisible(const Rows& rows, const Viewport& view,
                               const std::function<void(const Span&)>& visit)
{
    const int shift = shiftFor(view);
    auto& filing = filings_[shift];
    for (; filing.filed < rows.size(); ++filing.filed) {
        if (const auto& attempt = rows[filing.filed]; attempt.wait)
            merge(filing.bands[attempt.call >> shift],
                  {attempt.ended(), attempt.ended() + *attempt.wait});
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
