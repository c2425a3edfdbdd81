#include "app/run/LiveRun.h"

#include "app/run/LiveDriver.h"
#include "app/run/RowFeed.h"
#include "core/engine/Engine.h"
#include "core/profile/Job.h"
#include "core/provenance/KnownLimits.h"

namespace ratescope {
namespace {

/// A live run cannot wait for its output, as for a pipe that nobody reads, so it stops here.
constexpr std::size_t mostUntaken = 256 << 20;

} // namespace

LiveRun::LiveRun(RunPlan plan, std::unique_ptr<Client> client, DriverMaker makeDriver)
    : plan_(std::move(plan)), client_(std::move(client)), makeDriver_(std::move(makeDriver))
{
    if (client_)
        return;
    const auto& profile = plan_.info.profile;
    auto demands = demandsOf(profile);
    if (plan_.rows) {
        rows_ = std::make_unique<RowFeed>(plan_.rows);
        demands = Demands([this](std::uint32_t call) { return rows_->demandOf(call); });
    }
    auto engine =
        std::make_unique<Engine>(profile.traffic, plan_.boundedPolicy.value_or(profile.policy),
                                 std::move(demands), Random(plan_.info.seed), knownLimits(profile));
    engine_ = engine.get();
    client_ = std::move(engine);
}

LiveRun::~LiveRun()
{
    if (worker_)
        worker_->call([this] { driver_.reset(); });
}

void LiveRun::start()
{
    const Driver::Outputs outputs{
        .batch =
            [this](RunBatch batch) {
                const auto bytes = bytesOf(batch);
                if ((untaken_ += bytes) > mostUntaken && !std::exchange(overrun_, true))
                    stop();
                fromWorker_.post([this, bytes, batch = std::move(batch)] {
                    untaken_ -= bytes;
                    Q_EMIT batchReady(batch);
                });
            },
        .finished =
            [this](const std::string& failure) {
                const auto reason =
                    overrun_ ? QString("the run was stopped, as its output was not being read")
                             : QString::fromStdString(failure);
                fromWorker_.post([this, reason] { Q_EMIT finished(reason); });
            },
    };
    try {
        worker_.emplace("sender");
    } catch (const std::runtime_error& error) {
        return outputs.finished(error.what());
    }
    post([this, outputs] {
        // A run that sends as fast as it can has no moments to keep, and gets on better
        // undisturbed.
        const auto& profile = plan_.info.profile;
        if (!engine_ || profile.traffic.isScheduled() || profile.policy.pacing != Pacing::Off)
            wakePromptly();
        try {
            driver_ = makeDriver_ ? makeDriver_(plan_, outputs)
                                  : std::make_unique<LiveDriver>(plan_, *client_, outputs,
                                                                 rows_.get(), engine_);
        } catch (const std::exception& error) {
            outputs.finished(error.what());
        }
    });
}

void LiveRun::pause()
{
    act([this](Instant now) { client_->handlePause(now); });
}

void LiveRun::resume()
{
    act([this](Instant now) { client_->handleResume(now); });
}

void LiveRun::stop()
{
    post([this] {
        if (driver_)
            driver_->stop();
    });
}

void LiveRun::applyEdit(const Profile& profile)
{
    act([this, profile](Instant now) { driver_->applyEdit(profile, now); });
}

void LiveRun::post(const std::function<void()>& work)
{
    if (worker_)
        worker_->post(work);
}

void LiveRun::act(const std::function<void(Instant)>& action)
{
    post([this, action] {
        if (driver_)
            driver_->act(action);
    });
}

} // namespace ratescope
