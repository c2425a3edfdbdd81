#include "ui/run/RunModel.h"

#include "core/results/Replay.h"

namespace ratescope {
namespace {

/// A probe, or one request sent by itself, may come between two runs that are to be compared.
bool runsAJob(const RunInfo& info)
{
    const auto& traffic = info.profile.traffic;
    return (info.kind == RunKind::Live || info.kind == RunKind::Simulated) &&
           (traffic.calls > 1 || traffic.duration || traffic.firstRows.value_or(0) > 1 ||
            (!traffic.rows.empty() && !traffic.firstRows));
}

/// As a recording that is opened again, or a simulation that is made again.
bool areOneRun(const RunInfo& a, const RunInfo& b)
{
    return a.kind == b.kind && a.seed == b.seed && a.profile == b.profile;
}

/// The settings may differ, but not the work.
bool repeats(const RunInfo& later, const RunInfo& earlier)
{
    const auto workOf = [](const Profile& profile) {
        const auto& traffic = profile.traffic;
        return std::tie(profile.name, profile.requests, traffic.calls, traffic.duration,
                        traffic.rows, traffic.firstRows);
    };
    return !areOneRun(later, earlier) && later.started >= earlier.started &&
           workOf(later.profile) == workOf(earlier.profile);
}

} // namespace

std::optional<std::size_t> RunModel::request() const
{
    const auto& requests = store().names().requests;
    const auto found = std::ranges::find(requests, requestName_);
    if (requestName_.empty() || found == requests.end())
        return std::nullopt;
    return static_cast<std::size_t>(found - requests.begin());
}

const Summary& RunModel::summary() const
{
    const auto chosen = request();
    return chosen ? store().summary().byRequest[*chosen] : store().summary();
}

const RunStore* RunModel::previousRun() const
{
    return runsAJob(store_->info()) ? previous_.get() : nullptr;
}

const Summary* RunModel::previousSummary() const
{
    const auto* previous = previousRun();
    if (!previous)
        return nullptr;
    const auto& whole = previous->summary();
    const auto chosen = request();
    if (!chosen)
        return &whole;
    return previous->names().requests == store().names().requests ? &whole.byRequest[*chosen]
                                                                  : nullptr;
}

void RunModel::chooseRequest(std::string name)
{
    requestName_ = std::move(name);
    Q_EMIT requestChanged();
}

void RunModel::show(std::shared_ptr<RunStore> store, RunState state)
{
    select(std::nullopt);
    displaced_ = state == RunState::Loading && state_ != RunState::Empty ? store_ : nullptr;
    if (keepsPrevious_ && state_ != RunState::Loading && runsAJob(store_->info()) &&
        !store_->rows().empty() && !areOneRun(store->info(), store_->info()))
        previous_ = store_;
    store_ = std::move(store);
    if (previous_ && (state == RunState::Empty ||
                      (runsAJob(store_->info()) && !repeats(store_->info(), previous_->info()))))
        previous_.reset();
    played_.reset();
    state_ = state;
    Q_EMIT replaced();
    Q_EMIT stateChanged();
}

void RunModel::add(std::span<const RunBatch> batches)
{
    for (const auto& batch : batches)
        store_->add(batch);
    Q_EMIT grew();
}

void RunModel::giveUpLoading()
{
    if (state_ != RunState::Loading)
        return;
    if (displaced_)
        show(displaced_);
    else
        show(std::make_shared<RunStore>(), RunState::Empty);
}

void RunModel::replayTo(std::optional<Instant> time)
{
    if (!time) {
        if (played_)
            show(store_);
        return;
    }
    if (played_ && *time >= played_->now()) {
        if (std::min(*time, store_->now()) > played_->now())
            played_->add(nextPart(*store_, *played_, *time));
        Q_EMIT grew();
        return;
    }
    select(std::nullopt);
    played_ = std::make_unique<RunStore>(store_->info());
    played_->add(nextPart(*store_, *played_, *time));
    state_ = RunState::Replaying;
    Q_EMIT replaced();
    Q_EMIT stateChanged();
}

void RunModel::setState(RunState state)
{
    if (state != RunState::Loading)
        displaced_.reset();
    if (std::exchange(state_, state) != state)
        Q_EMIT stateChanged();
}

void RunModel::select(std::optional<Row> row)
{
    if (std::exchange(selection_, row) != row)
        Q_EMIT selectionChanged();
}

} // namespace ratescope
