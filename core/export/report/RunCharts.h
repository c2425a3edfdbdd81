#pragma once

#include "core/export/report/RunDigest.h"
#include "core/export/report/SvgChart.h"

namespace ratescope {

/// Attempts sent in each slice of time, stacked by status.
class RateChart {
public:
    /// The fewer the attempts, the wider the slices.
    RateChart(Duration length, std::uint64_t attempts);

    void add(const Attempt& attempt);
    /// In attempts a second.
    double peak() const;
    /// Reaches up to `top` at least, so that several charts can share a scale.
    Html html(const std::vector<RunEvent>& events, double top = 0) const;

private:
    std::vector<std::uint64_t>& countsFor(const Attempt& attempt);

    Duration length_;
    Duration slice_;
    Instant lastEnd_;
    std::size_t slices_;
    /// For each status, a count for each slice.
    std::map<StatusKey, std::vector<std::uint64_t>> counts_;
};

/// A lane for each limit, from empty to full. Nothing for a run that has none.
Html roomChart(const RunDigest& digest, Duration length);

/// The sections of a run's report that are charts, on one time axis.
Html runCharts(const RunSource& run, const RunDigest& digest);

} // namespace ratescope
