#include "app/watch/WatchDriver.h"

#include "core/profile/Job.h"
#include "core/profile/Requests.h"
#include "core/provenance/KnownLimits.h"
#include "core/signals/SignalReader.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

constexpr std::size_t longestQueue = 10'000;
/// So much of a request's body is searched for secrets that its response may repeat.
constexpr qsizetype bodySearched = 16 << 10;

std::string_view startOf(const QByteArray& bytes, qsizetype size)
{
    return {bytes.constData(), static_cast<std::size_t>(std::min(bytes.size(), size))};
}

Limits limitsWithUnits(const Profile& profile)
{
    auto limits = profile.demo.limits();
    std::ranges::copy(knownLimits(profile), std::back_inserter(limits));
    return limits;
}

/// A hint that is a time of day counts from the response's Date, which is rounded down. A client
/// that goes by its own clock waits less than that, and has done no wrong.
Duration hintByOwnClock(Duration hint, const WireResult& result, const SignalSettings& settings)
{
    auto headers = result.headers;
    std::erase_if(headers, [](const Header& one) { return equalsIgnoringCase(one.name, "Date"); });
    const auto own = readSignals({result.status, headers, result.body, wallNow()}, settings).hint;
    return own ? std::min(hint, own->wait) : hint;
}

} // namespace

WatchDriver::WatchDriver(RunPlan plan, Turnstile& turnstile, const WatchSetup& setup,
                         Outputs outputs)
    : Driver(std::move(plan), turnstile, std::move(outputs)), turnstile_(turnstile),
      usualCosts_(demandsByRequest(plan_.info.profile).front().costs),
      costedLimits_(limitsWithUnits(plan_.info.profile)),
      api_(plan_.info.profile.demo, plan_.info.seed, usualCosts_), timeout_(setup.timeout),
      mostUnderWay_(std::min(longestQueue, raiseDescriptorLimit() / 4)),
      server_(setup.port, [this](const auto& visit) { handleVisit(visit); })
{
    server_.onRefusal = std::bind_front(&WatchDriver::handleRefusal, this);
    server_.onClose = [this](std::uint64_t connection) { tracker_.handleClose(connection); };
    if (!isDemoJob(plan_.info.profile.requests))
        upstream_ = std::make_unique<Upstream>(plan_.target().adjusted(QUrl::RemoveUserInfo),
                                               plan_.networks.front());
    const auto url = server_.url() + setup.basePath;
    if (setup.onListening)
        setup.onListening(url);
    pump();
    if (!setup.command.words.isEmpty())
        command_ = std::make_unique<UserCommand>(setup.command, url,
                                                 [this](int code) { handleCommandEnd(code); });
}

void WatchDriver::applyEdit(const Profile& profile, Instant now)
{
    api_.applyEdit(profile.demo);
    turnstile_.handleEdit(now, profile.policy, knownLimits(profile));
    costedLimits_ = limitsWithUnits(profile);
    noteEdit(profile, now);
}

void WatchDriver::handleVisit(const std::shared_ptr<Visit>& visit)
{
    if (!server_.isAddressee(visit->request().head))
        return visit->respond(makeComplaint(
            403, fmt::format("this request names another host. Use {} as the base URL, not as a "
                             "proxy",
                             server_.url())));
    if (turnstile_.finished() || hasSpentAttempts()) {
        isCutShort_ = true;
        return visit->respond(makeComplaint(503, "the watch has ended"));
    }
    const auto send = admit(visit->request(), visit->connectionNumber());
    const auto passage = passages_[send.slot] =
        std::make_shared<Passage>(Passage::Stations{server_, api_, upstream_.get(), timeout_},
                                  visit, [this, send, visit](WireResult result) {
                                      passages_.erase(send.slot);
                                      handleResult(send, visit->request(), std::move(result));
                                  });
    if (passages_.size() > mostUnderWay_)
        passage->abort(Fault::NotPassedOn,
                       fmt::format("the queue is full: {} requests are waiting or in flight",
                                   grouped(mostUnderWay_)));
    else
        pump();
}

void WatchDriver::handleRefusal(const MessageHead& head, std::uint64_t connection,
                                const std::string& problem)
{
    if (turnstile_.finished() || hasSpentAttempts() || !server_.isAddressee(head))
        return;
    const auto send = admit({head}, connection);
    const auto time = Stopwatch::Machine::now();
    handleResult(send, {head},
                 {.sent = time,
                  .ended = time,
                  .fault = Fault::NotPassedOn,
                  .delivery = Delivery::Unsent,
                  .problem = problem});
}

Send WatchDriver::admit(const Message& request, std::uint64_t connection)
{
    const auto& [head, body, trailers] = request;
    const auto time = now();
    const auto place = tracker_.handleArrival(
        time,
        sightingOf({head.method, head.target, head.headers, startOf(body, body.size()), connection},
                   plan_.info.profile.policy.idempotencyHeader));
    auto demand = demandOf(head, costedLimits_, usualCosts_);
    demand.request = routes_.numberOf(head.method, demand.names);
    demand.isWrite = isWriteMethod(head.method);
    sawOnlyWrites_ &= demand.isWrite;
    ++arrivals_;
    return turnstile_.handleArrival({.call = place.call,
                                     .number = place.number,
                                     .due = time,
                                     .demand = std::make_shared<const Demand>(std::move(demand))});
}

void WatchDriver::launch(const Send& send)
{
    // Held here, since an answer at once takes it out of the map.
    const auto passage = passages_.at(send.slot);
    passage->begin();
}

void WatchDriver::handleResult(const Send& send, const Message& request, WireResult result)
{
    std::vector<std::string> notes;
    auto reply = replyOf(send, result, notes);
    // No failure: the client may follow it, which is then a call of its own.
    if (reply.status / 100 == 3)
        reply.sequel = Reply::Sequel::Redirect;
    guardNames(reply.signals, request);

    auto attempt = turnstile_.handleReply(send, reply);
    // Routes are made of paths, which may hold a key, so the run does not name them.
    attempt.request = 0;
    if (attempt.hint)
        attempt.hint = hintByOwnClock(*attempt.hint, result, plan_.info.profile.signals);
    observer_.observe(attempt, send, reply);
    tracker_.handleEnd(attempt);
    if (plan_.details != Details::OfFailedCalls || attempt.fault != Fault::None) {
        const auto& head = request.head;
        for (auto& header : result.headers)
            header.value = printable(header.value);
        auto detail = sealDetail(attempt, {head.method, head.target, head.headers},
                                 std::move(result), std::move(notes), redactor_);
        detail.markAsForeign(std::string(startOf(request.body, bodySearched)));
        batch_.details.emplace_back(batch_.attempts.size(), std::move(detail));
    }
    batch_.attempts.push_back(attempt);
    pumpSoon();
}

/// A server may name a limit after the client's key, and such names go into every output.
void WatchDriver::guardNames(const Signals& signals, const Message& request)
{
    // A run keeps no more names than this.
    constexpr std::size_t mostNames = 512;
    bool isNews = false;
    const auto note = [&](const std::string& name) {
        if (!name.empty() && guardedNames_.size() < mostNames)
            isNews |= guardedNames_.insert(name).second;
    };
    note(signals.refusedBy);
    for (const auto& quota : signals.quotas)
        note(quota.name);
    for (const auto& cost : signals.costs)
        note(cost.unit);
    if (!isNews)
        return;
    auto redactor = std::make_shared<Redactor>(*redactor_);
    redactor->addSecretsOfRequest(request.head.target, request.head.headers,
                                  startOf(request.body, bodySearched));
    redactor_ = std::move(redactor);
}

bool WatchDriver::isBusy() const
{
    return server_.isListening() || (command_ && command_->isRunning());
}

bool WatchDriver::hasSpentAttempts() const
{
    const auto& budget = plan_.info.profile.policy.runAttempts;
    return budget && arrivals_ >= *budget;
}

void WatchDriver::handleTick()
{
    if (upstream_)
        upstream_->closeStale();
    // A failure stops only the turnstile.
    if (turnstile_.finished())
        stop();
    else if (now() >= Instant{plan_.info.profile.policy.runTime.value_or(usualWatchTime)})
        stopFor(Reason::RunTime);
    // A command that needs no more than the budget is left to end by itself.
    else if (hasSpentAttempts() && passages_.empty() && (isCutShort_ || !command_))
        stopFor(Reason::RunAttempts);
}

void WatchDriver::handleCommandEnd(int exitCode)
{
    if (!turnstile_.finished()) {
        commandHasEnded_ = true;
        batch_.events.push_back(
            {now(), RunEvent::CommandEnd{static_cast<std::uint32_t>(exitCode)}});
        // It was cut short only if that budget turned a request away.
        stopFor(Reason::RunAttempts);
    }
    pump();
}

void WatchDriver::stopFor(Reason reason)
{
    stopReason_ = reason;
    stop();
}

void WatchDriver::abortAll()
{
    if (!server_.isListening())
        return;
    isCutShort_ |= !commandHasEnded_ && (command_ || !passages_.empty());
    if (command_)
        command_->end();
    while (!passages_.empty())
        passages_.begin()->second->abort(commandHasEnded_ ? Fault::ClientLeft : Fault::Stopped);
    tracker_.handleStop(isCutShort_ ? std::optional(stopReason_) : std::nullopt);
    server_.shutDown();
}

void WatchDriver::completeBatch(bool isLast)
{
    tracker_.complete(batch_, now());
    traceRoom(api_, isLast);
    if (isLast && !upstream_ && arrivals_ > 0 && sawOnlyWrites_ && !tracker_.isGuessing())
        batch_.events.push_back(
            {now(), RunEvent::Charges{api_.counts().charges, batch_.progress.started}});
}

} // namespace ratescope
