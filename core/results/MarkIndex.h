#pragma once

#include "core/results/Marks.h"
#include "core/results/Viewport.h"

#include <deque>
#include <functional>
#include <map>
#include <vector>

namespace ratescope {

using Rows = std::deque<Attempt>;
using Row = std::uint32_t;

/// Finds the marks worth drawing, in time that depends on the pixels and not on the attempts.
///
/// Rows are filed in horizontal bands about as high as a mark, each sorted by time. Drawing takes
/// a band's first mark, then jumps to the first that would not cover it. The filing catches up with
/// new rows, and is made afresh when the scale has changed by a factor of two or more.
class MarkIndex {
public:
    using Place = std::optional<Mark> (*)(const Attempt&);

    explicit MarkIndex(Place place) : place_(place) {}

    /// Series by series, the lowest first.
    void forEachVisible(const Rows& rows, const Viewport& view,
                        const std::function<void(Row, const Mark&)>& visit);
    /// The row had no mark, and may have one now.
    void settle(Row row, const Attempt& attempt);

private:
    /// All that drawing needs, so that it does not have to reach for the rows.
    struct Entry {
        Instant time;
        Row row = 0;
        /// Above the band's floor.
        std::uint32_t height = 0;
    };

    struct Filing {
        /// By series and band.
        std::map<std::pair<std::uint8_t, std::uint64_t>, std::vector<Entry>> bands;
        std::uint8_t seriesCount = 0;
        Row filed = 0;
        int shift = 0;
    };

    const Filing& filingFor(const Rows& rows, int shift);
    void file(std::vector<Entry>& band, Row row, const Mark& mark);

    Place place_;
    Filing filing_;
};

/// The same for the waits in the calls' lanes. In each band, overlapping waits become one span.
class WaitSpans {
public:
    struct Span {
        TimeRange time;
        std::uint64_t firstCall = 0;
        std::uint64_t lastCall = 0;
    };

    void forEachVisible(const Rows& rows, const Viewport& view,
                        const std::function<void(const Span&)>& visit);
    /// The row had no wait, and may have one now.
    void settle(Row row, const Attempt& attempt);

private:
    struct Filing {
        /// Each band's spans are sorted and apart.
        std::map<std::uint64_t, std::vector<TimeRange>> bands;
        Row filed = 0;
    };

    std::map<int, Filing> filings_;
};

} // namespace ratescope
