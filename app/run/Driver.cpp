#include "app/run/Driver.h"

#include "app/demo/DemoApi.h"
#include "core/profile/Job.h"
#include "core/settings/Setting.h"
#include "core/signals/SignalReader.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// Often enough for smooth charts; it also carries the run's clock to them during a wait.
constexpr auto batchInterval = 33ms;
/// A run this fast needs the processor time more than the charts need every frame.
constexpr double busyPerSecond = 3000;
constexpr auto busyBatchInterval = 100ms;
constexpr std::size_t failedBodyKept = std::size_t{8} * 1024;
/// Kept beyond the cut until redaction, so that no secret is cut in half unseen.
constexpr std::size_t redactionMargin = std::size_t{16} * 1024;
/// A long burst yields this often, so that replies are timed when they come.
constexpr int sendsPerTurn = 32;

} // namespace

Driver::Driver(RunPlan plan, Client& client, Outputs outputs)
    : plan_(std::move(plan)), client_(client),
      redactor_(std::make_shared<Redactor>(plan_.redactor)),
      observer_(namesOfJob(plan_.info.profile), plan_.details != Details::OfFailedCalls),
      outputs_(std::move(outputs)), wake_([this] { pump(); })
{
    connect(&batchTimer_, &QTimer::timeout, this, [this] {
        flush();
        handleTick();
    });
    batchTimer_.start(batchInterval);
}

Instant Driver::now() const
{
    return clock_ ? clock_->now() : Instant();
}

void Driver::act(const std::function<void(Instant)>& action)
{
    if (finished_)
        return;
    action(now());
    pump();
}

void Driver::noteEdit(Profile edited, Instant now)
{
    if (auto changes = describeChanges(plan_.info.profile, edited); !changes.empty())
        batch_.events.push_back({now, RunEvent::Edit{std::move(changes)}});
    plan_.info.profile = std::move(edited);
}

void Driver::stop()
{
    act([this](Instant now) {
        stopping_ = true;
        client_.handleStop(now);
        abortAll();
    });
}

void Driver::pump()
{
    if (finished_)
        return;
    if (!clock_ && canSend())
        clock_.emplace();
    for (int sent = 0; sent < sendsPerTurn && canSend(); ++sent) {
        const auto send = client_.pollSend(now());
        if (!send)
            break;
        try {
            launch(*send);
        } catch (const std::exception& error) {
            // The requests in flight may finish.
            fail(fmt::format("call {} could not be sent: {}", send->call, error.what()));
            const auto time = now();
            batch_.attempts.push_back(client_.handleReply(*send, {.sent = time,
                                                                  .ended = time,
                                                                  .fault = Fault::Stopped,
                                                                  .delivery = Delivery::Unsent}));
        }
    }
    while (auto thought = client_.pollThought())
        think(std::move(thought));

    if ((client_.finished() || thoughtLost_) && !isBusy()) {
        finished_ = true;
        wake_.stop();
        batchTimer_.stop();
        flush();
        outputs_.finished(failure_);
    } else if (const auto wake = client_.nextWake(); wake != never && canSend()) {
        wake_.startAt(clock_->toMachineTime(std::clamp(wake, Instant(), now() + 24h)));
    } else {
        wake_.stop();
    }
}

void Driver::pumpSoon()
{
    if (stopping_ || std::exchange(pumpDue_, true))
        return;
    QMetaObject::invokeMethod(
        this,
        [this] {
            pumpDue_ = false;
            pump();
        },
        Qt::QueuedConnection);
}

void Driver::think(Thought thought)
{
    const auto outcome = [this](const Thought& work) -> Insight {
        try {
            return work();
        } catch (const std::exception& error) {
            return [this, problem = std::string(error.what())](Instant) {
                handleLostThought(problem);
            };
        }
    };
    try {
        auto& thinker = thinker_ ? *thinker_ : thinker_.emplace("thinker");
        thinker.post([this, outcome, thought = std::move(thought)] {
            QMetaObject::invokeMethod(this, [this, insight = outcome(thought)] { act(insight); });
        });
    } catch (const std::runtime_error& error) {
        handleLostThought(error.what());
    }
}

void Driver::handleLostThought(const std::string& problem)
{
    thoughtLost_ = true;
    fail(problem);
}

void Driver::fail(const std::string& problem)
{
    if (failure_.empty())
        failure_ = redactor_->redacted(problem);
    stopping_ = true;
    client_.handleStop(now());
}

Reply Driver::replyOf(const Send& send, const WireResult& result,
                      std::vector<std::string>& notes) const
{
    const auto timeOf = [this](auto time) { return clock_ ? clock_->toRunTime(time) : Instant(); };
    Reply reply{timeOf(result.sent), timeOf(result.ended), result.status,
                result.fault,        result.delivery,      result.protocol};
    if (result.status != 0)
        reply.signals = readSignals({result.status, result.headers, result.body, wallNow(),
                                     result.bodySize > result.body.size(), demandOf(send).costs},
                                    plan_.info.profile.signals,
                                    plan_.details == Details::OfFailedCalls ? nullptr : &notes);
    return reply;
}

SealedDetail Driver::sealDetail(const Attempt& attempt, const WireRequest& request,
                                WireResult result, std::vector<std::string> notes,
                                std::shared_ptr<const Redactor> redactor) const
{
    if (!result.problem.empty())
        notes.push_back(printable(result.problem));
    std::size_t bodyKept = attempt.outcome == Outcome::Success ? 0 : failedBodyKept;
    if (plan_.details == Details::AllWithBodies)
        bodyKept = plan_.networks.front().bodyKept - redactionMargin;
    AttemptDetail raw{request.method,
                      request.url,
                      request.headers,
                      std::move(result.headers),
                      result.body.substr(0, bodyKept == 0 ? 0 : bodyKept + redactionMargin),
                      result.bodySize,
                      std::move(notes)};
    return {std::move(raw), bodyKept, std::move(redactor)};
}

void Driver::traceRoom(const DemoApi& api, bool isLast)
{
    for (const auto& [limit, share] : api.roomLeft())
        serverLevels_.show(now(), limit, share);
    serverLevels_.moveEventsTo(batch_.events, isLast);
}

/// The names of limits and units are the server's words, and may repeat a secret.
void Driver::redactNames()
{
    if (redactedNames_.source != batch_.names || redactedNames_.redactor != redactor_) {
        auto names = std::make_shared<RunNames>(*batch_.names);
        for (auto& limit : names->limits)
            limit = redactor_->redacted(limit);
        for (auto& unit : names->units)
            unit = redactor_->redacted(unit);
        redactedNames_ = {batch_.names, redactor_, std::move(names)};
    }
    batch_.names = redactedNames_.result;
    for (auto& event : batch_.events) {
        if (auto* level = std::get_if<RunEvent::Level>(&event.what))
            level->limit = redactor_->redacted(level->limit);
    }
}

void Driver::flush()
{
    batch_.progress = client_.progress();
    completeBatch(finished_);
    std::ranges::move(client_.pollEvents(), std::back_inserter(batch_.events));
    observer_.complete(batch_, finished_);
    redactNames();
    batch_.now = now();
    const auto interval = batchTimer_.intervalAsDuration();
    const bool busy =
        static_cast<double>(batch_.attempts.size()) > busyPerSecond * toSeconds(interval);
    if (const auto wanted = busy ? busyBatchInterval : batchInterval; wanted != interval)
        batchTimer_.setInterval(wanted);
    outputs_.batch(std::exchange(batch_, {}));
}

} // namespace ratescope
