#pragma once

#include "core/attempts/RunBatch.h"
#include "core/results/MarkIndex.h"
#include "core/results/RoomLanes.h"
#include "core/results/RunInfo.h"
#include "core/results/Summary.h"

namespace ratescope {

/// The calls and waits that a stretch of time touches.
struct Extent {
    std::uint32_t firstCall = ~0U;
    std::uint32_t lastCall = 0;
    Duration longestWait{};

    bool isEmpty() const { return lastCall == 0; }
    void widen(const Extent& other);
};

/// One run in memory, a small row to an attempt, arranged so that charts stay quick at a million.
/// It may be filled on one thread and then shown on another, but not used by two at once.
class RunStore {
public:
    explicit RunStore(RunInfo info = {}) : info_(std::move(info)) {}

    void add(const RunBatch& batch);
    void add(const Attempt& attempt);

    const RunInfo& info() const { return info_; }
    /// In the order they ended.
    const Rows& rows() const { return rows_; }
    /// Those that came undecided and have changed since, in that order.
    const std::vector<Row>& settledRows() const { return settledRows_; }
    const std::vector<RunEvent>& events() const { return events_; }
    const Summary& summary() const { return summary_; }
    const RunNames& names() const { return *summary_.names; }
    Instant now() const { return Instant{summary_.elapsed}; }

    Extent extentIn(TimeRange range) const;
    /// For each status, when its attempts were sent, in order.
    const std::map<StatusKey, std::vector<Instant>>& sendTimes() const { return sendTimes_; }
    // The events again, by how they are drawn, so that no chart goes through those of another.
    const std::vector<RunEvent>& markersAndHolds() const { return markersAndHolds_; }
    const std::vector<std::pair<Instant, Rate>>& paces() const { return paces_; }
    const std::vector<RoomLane>& roomLanes() const { return room_.lanes(); }

    /// As placeAttempt().
    void forEachAttemptMark(const Viewport& view,
                            const std::function<void(Row, const Mark&)>& visit) const;
    void forEachWaitSpan(const Viewport& view,
                         const std::function<void(const WaitSpans::Span&)>& visit) const;
    /// As placeWait() and placeHint().
    void forEachWaitMark(const Viewport& view,
                         const std::function<void(Row, const Mark&)>& visit) const;

    /// The whole run as batches, as a recording would take it.
    void replay(const BatchSink& take) const;

private:
    struct Block {
        TimeRange time{never, Instant()};
        Extent extent;

        void cover(const Attempt& attempt);
    };

    void keep(const Attempt& attempt);
    void keep(const RunEvent& event);
    void settle(Row row, const Attempt& attempt);

    RunInfo info_;
    Rows rows_;
    std::vector<Row> settledRows_;
    std::vector<RunEvent> events_;
    Summary summary_;

    std::vector<Block> blocks_;
    std::map<StatusKey, std::vector<Instant>> sendTimes_;
    std::vector<RunEvent> markersAndHolds_;
    std::vector<std::pair<Instant, Rate>> paces_;
    RoomLanes room_;
    mutable MarkIndex attemptMarks_{placeAttempt};
    mutable MarkIndex waitMarks_{placeWait};
    mutable MarkIndex hintMarks_{placeHint};
    mutable WaitSpans waitSpans_;
};

} // namespace ratescope
