#include "app/watch/Passage.h"

#include "core/attempts/Wording.h"
#include "core/base/Text.h"

#include <QTimer>

namespace ratescope {

Passage::Passage(const Stations& stations, std::shared_ptr<Visit> visit, Transport::Handler onEnd)
    : stations_(stations), visit_(std::move(visit)), onEnd_(std::move(onEnd))
{
    visit_->onGone = [this] { abort(Fault::ClientLeft); };
}

void Passage::begin()
{
    begun_ = Stopwatch::Machine::now();
    auto judgement = stations_.api.handleArrival(visit_->request().head);
    const auto delay = answer_.emplace(judgement.answer).delay;
    stations_.server.after(
        delay, [passage = weak_from_this(), judgement = std::move(judgement)]() mutable {
            if (const auto self = passage.lock())
                self->answer(std::move(judgement));
        });
}

void Passage::answer(DemoApi::Judgement&& judgement)
{
    auto [answer, advertised, response] = std::move(judgement);
    if (stations_.upstream && answer.status == 200) {
        relay_ = new Relay(*stations_.upstream, visit_, {std::move(advertised), answer.dropped},
                           [this, isDelayed = answer.delay > 0s](WireResult result) {
                               if (isDelayed)
                                   result.sent = begun_.value_or(result.sent);
                               end(std::move(result));
                           });
        if (stations_.timeout)
            QTimer::singleShot(std::chrono::ceil<std::chrono::milliseconds>(*stations_.timeout),
                               Qt::PreciseTimer, relay_, [relay = relay_] {
                                   if (!relay->hasResponse())
                                       relay->end(Fault::Timeout);
                               });
        return;
    }
    if (answer.dropped)
        return abort(Fault::Dropped);
    visit_->respond(response);
    const auto now = Stopwatch::Machine::now();
    end({.sent = begun_.value_or(now),
         .ended = now,
         .status = answer.status,
         .headers = std::move(response.head.headers),
         .body = response.body.toStdString(),
         .bodySize = response.head.length,
         .problem = stations_.upstream
                        ? "An added limit or fault gave this answer. The target was not asked."
                        : ""});
}

void Passage::abort(Fault fault, const std::string& problem)
{
    if (relay_)
        return relay_->end(fault, problem);
    const auto now = Stopwatch::Machine::now();
    end({.sent = begun_.value_or(now),
         .ended = now,
         .fault = fault,
         .delivery = begun_ && !stations_.upstream ? Delivery::Unknown : Delivery::Unsent,
         .problem = problem});
}

void Passage::end(WireResult result)
{
    const auto self = shared_from_this();
    if (answer_)
        stations_.api.handleDeparture(*answer_);
    if (result.fault == Fault::ClientLeft && result.status != 0) {
        // That is how a client leaves a stream, or a body that it has no use for.
        result.fault = Fault::None;
        result.problem = "The client hung up before the end of the body.";
    }
    if (visit_->isOpen())
        tellClient(result);
    onEnd_(std::move(result));
}

void Passage::tellClient(const WireResult& result)
{
    // A connection that breaks at the target breaks at the client too.
    if (result.status != 0 || result.fault == Fault::Dropped)
        return visit_->drop();
    auto words = describeResult({.fault = result.fault});
    if (!result.problem.empty() && !equalsIgnoringCase(words, result.problem))
        words += ": " + result.problem;
    if (result.fault == Fault::NotPassedOn || result.fault == Fault::Stopped)
        visit_->respond(makeComplaint(503, words));
    else
        visit_->respond(makeComplaint(result.fault == Fault::Timeout ? 504 : 502,
                                      "no answer from the target: " + words));
}

} // namespace ratescope
