#pragma once

#include "core/results/RunStore.h"

#include <QObject>

#include <span>

namespace ratescope {

/// While a recording is `Loading`, only its first attempts are there, so no total is true yet.
enum class RunState : std::uint8_t { Empty, Running, Paused, Loading, Finished, Replaying };

/// The run on show, and the attempt selected in it. Live, simulated and recorded runs are all
/// the same to the views that watch this.
class RunModel final : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// During a replay, only the part played so far.
    const RunStore& store() const { return played_ ? *played_ : *store_; }
    /// Always the whole run. Once that has finished, another thread may read its rows and totals.
    std::shared_ptr<const RunStore> wholeRun() const { return store_; }
    RunState state() const { return state_; }
    bool isUnderWay() const { return state_ == RunState::Running || state_ == RunState::Paused; }
    std::optional<Row> selection() const { return selection_; }
    /// The request that the table, the summary and the findings are narrowed to, if any.
    std::optional<std::size_t> request() const;
    /// Of that request, or else of all.
    const Summary& summary() const;
    /// The run of the same job that was on show before this one, if that is kept.
    const RunStore* previousRun() const;
    /// Of that run, narrowed like summary().
    const Summary* previousSummary() const;

    /// From now on, each run of a job is kept beside the next.
    void keepPreviousRun() { keepsPrevious_ = true; }
    void show(std::shared_ptr<RunStore> store, RunState state = RunState::Finished);
    void add(const RunBatch& batch) { add({&batch, 1}); }
    void add(std::span<const RunBatch> batches);
    /// Shows again what was there before the run that is loading.
    void giveUpLoading();
    void setState(RunState state);
    void select(std::optional<Row> row);
    /// Empty for all. The choice holds for later runs that have a request of that name.
    void chooseRequest(std::string name);
    /// Shows a finished run as it stood at `time`, or all of it again.
    void replayTo(std::optional<Instant> time);

Q_SIGNALS:
    void replaced();
    void grew();
    void stateChanged();
    void selectionChanged();
    void requestChanged();

private:
    std::shared_ptr<RunStore> store_ = std::make_shared<RunStore>();
    std::unique_ptr<RunStore> played_;
    std::shared_ptr<RunStore> previous_;
    /// What the run that is loading took the place of. Null if that was nothing.
    std::shared_ptr<RunStore> displaced_;
    bool keepsPrevious_ = false;
    RunState state_ = RunState::Empty;
    std::optional<Row> selection_;
    std::string requestName_;
};

} // namespace ratescope
