#include "app/run/LiveDriver.h"

#include "app/demo/DemoServer.h"
#include "app/net/Redirect.h"
#include "core/api/DemandHeaders.h"
#include "core/engine/Engine.h"
#include "core/profile/Job.h"
#include "core/profile/RowTraffic.h"
#include "core/provenance/KnownLimits.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// The demo API's count of charges can be set against the calls only if each call is a write.
bool onlyWrites(const std::vector<Request>& requests)
{
    return std::ranges::all_of(requests, [](const Request& request) {
        return request.share == 0 || isWriteMethod(request.method);
    });
}

/// Otherwise the demo API can tell all that it needs from the path.
bool hasNamesOrCosts(const std::vector<Request>& requests)
{
    return !requests.front().name.empty() || !costUnitsOf(requests).empty();
}

} // namespace

LiveDriver::LiveDriver(RunPlan plan, Client& client, Outputs outputs, RowFeed* rows, Engine* engine)
    : Driver(std::move(plan), client, std::move(outputs)), engine_(engine), rows_(rows),
      tellsDemands_(plan_.demo && hasNamesOrCosts(plan_.info.profile.requests))
{
    for (const auto& network : plan_.networks)
        transports_.emplace_back(plan_.makeTransport(network))->onRoom = [this] { pumpSoon(); };
    if (plan_.tokens)
        tokens_ =
            std::make_unique<TokenSource>(*plan_.tokens, plan_.makeTransport(plan_.tokens->network),
                                          [this] { handleTokenChange(); });
    pump();
}

bool LiveDriver::hasRoom() const
{
    return std::ranges::all_of(transports_, &Transport::hasRoom) &&
           (!tokens_ || tokens_->isValid());
}

void LiveDriver::abortAll()
{
    for (const auto& transport : transports_)
        transport->abortAll();
}

bool LiveDriver::carriesToken(const Send& send, const WireRequest& request) const
{
    return tokens_ && tokens_->isMeantFor(request, demandOf(send).request);
}

void LiveDriver::applyEdit(const Profile& profile, Instant now)
{
    if (plan_.demo)
        plan_.demo->applyEdit(profile.demo);
    if (!engine_)
        return;
    // The run's requests stay as they were planned, and so does what was found of them.
    auto edited = plan_.info.profile;
    edited.policy = profile.policy;
    edited.traffic = withRowsOf(edited.traffic, profile.traffic);
    edited.signals = profile.signals;
    if (plan_.demo)
        edited.demo = profile.demo;
    engine_->handleLimits(now, knownLimits(edited));
    engine_->handleEdit(now, edited.traffic, edited.policy);
    noteEdit(std::move(edited), now);
}

void LiveDriver::launch(const Send& send)
{
    if (send.slot >= slots_.size())
        slots_.resize(send.slot + 1);
    auto& slot = slots_[send.slot];
    const auto withHeader = [](const Slot& request, std::string_view name, std::string value) {
        auto copy = std::make_shared<WireRequest>(*request);
        setHeader(copy->headers, name, std::move(value));
        return copy;
    };
    if (send.number == 1 || !slot) {
        slot = firstRequestOf(send);
        if (send.withIdempotencyKey)
            slot = withHeader(slot, plan_.info.profile.policy.idempotencyHeader,
                              plan_.requests.idempotencyKeyFor(send.call));
        if (tellsDemands_) {
            auto told = std::make_shared<WireRequest>(*slot);
            addDemandHeaders(told->headers, demandOf(send));
            slot = std::move(told);
        }
    }
    auto request = slot;
    if (carriesToken(send, *request))
        request = std::make_shared<const WireRequest>(tokens_->withToken(*request));

    const auto& transport = transports_[plan_.networkOf[demandOf(send).request]];
    transport->send(*request, send.timeout, [this, send, request](WireResult result) {
        handleResult(send, request, std::move(result));
    });
    ++inFlight_;
}

LiveDriver::Slot LiveDriver::firstRequestOf(const Send& send)
{
    if (!plan_.rows)
        return plan_.requests.requestFor(send.call, demandOf(send).request);
    rowCalls_.resize(slots_.size());
    rowCalls_[send.slot] =
        rows_ ? rows_->take(send.call) : plan_.rows->callOf(plan_.rows->firstRow(), send.call);
    return rowCalls_[send.slot].request;
}

void LiveDriver::handleTick()
{
    // A request that was meant for such a thread would look like a server's silence.
    if (failedThreadStarts() != earlierThreadFailures_) {
        fail(fmt::format(
            "{}; each request in flight needs one, so a lower traffic.concurrency may help",
            noThreadProblem));
        stop();
    }
}

void LiveDriver::handleResult(const Send& send, const std::shared_ptr<const WireRequest>& request,
                              WireResult result)
{
    const auto& profile = plan_.info.profile;
    std::vector<std::string> notes;
    auto reply = replyOf(send, result, notes);

    --inFlight_;
    if (auto next = redirectedRequest(*slots_[send.slot], result, profile.connection.redirects)) {
        reply.sequel = Reply::Sequel::Redirect;
        slots_[send.slot] = std::make_shared<const WireRequest>(std::move(*next));
    }
    if (carriesToken(send, *request) && tokens_->handleAnswer(*request, result))
        reply.sequel = Reply::Sequel::NewToken;

    // A probe keeps the names of quotas in the profile, and a server may name one after the key.
    for (auto& quota :
         plan_.info.kind == RunKind::Probe ? std::span(reply.signals.quotas) : std::span<Quota>()) {
        quota.name = redactor_->redacted(quota.name);
        quota.unit = redactor_->redacted(quota.unit);
    }

    auto attempt = client_.handleReply(send, reply);
    observer_.observe(attempt, send, reply);
    if (plan_.details != Details::OfFailedCalls || failsCall(attempt.reason))
        keepDetail(send, attempt, *request, std::move(result), std::move(notes));
    batch_.attempts.push_back(attempt);
    if (inFlight_ == 0)
        pump();
    else
        pumpSoon();
}

void LiveDriver::keepDetail(const Send& send, const Attempt& attempt, const WireRequest& request,
                            WireResult result, std::vector<std::string> notes)
{
    const auto* location =
        attempt.status / 100 == 3 ? findHeader(result.headers, "location") : nullptr;
    if (location)
        notes.insert(notes.begin(), "Location: " + location->value);
    auto redactor = redactor_;
    if (plan_.rows)
        redactor = plan_.rows->redactorFor(rowCalls_[send.slot].row, redactor_);
    if (rows_)
        notes.insert(notes.begin(), plan_.rows->describe(rowCalls_[send.slot]));

    auto detail =
        sealDetail(attempt, request, std::move(result), std::move(notes), std::move(redactor));
    if (send.number > 1) {
        const auto first = plan_.rows
                               ? rowCalls_[send.slot].request
                               : plan_.requests.requestFor(send.call, demandOf(send).request);
        detail.setFirstUrl(first->url);
    }
    batch_.details.emplace_back(batch_.attempts.size(), std::move(detail));
}

void LiveDriver::handleTokenChange()
{
    if (!tokens_->failure().empty()) {
        fail(tokens_->failure());
        return stop();
    }
    auto redactor = std::make_shared<Redactor>(*redactor_);
    redactor->add("OAUTH_TOKEN", tokens_->token());
    redactor_ = std::move(redactor);
    if (const auto gap = tokens_->gapBefore(); gap > 0s)
        batch_.events.push_back({now() - gap, RunEvent::Hold{RunEvent::Hold::Cause::Token, gap}});
    pump();
}

void LiveDriver::completeBatch(bool isLast)
{
    if (!plan_.demo)
        return;
    traceRoom(*plan_.demo, isLast);
    if (isLast && onlyWrites(plan_.info.profile.requests))
        batch_.events.push_back(
            {now(), RunEvent::Charges{plan_.demo->counts().charges, batch_.progress.started}});
}

} // namespace ratescope
