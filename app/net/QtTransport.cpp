#include "app/net/QtTransport.h"

#include "app/platform/Platform.h"

#include <QPointer>

namespace ratescope {
namespace {

/// A lane is a thread with its wake-up descriptor and a socket or two; the demo API needs one more.
constexpr std::size_t descriptorsPerLane = 5;
constexpr std::size_t descriptorsInReserve = 64;
constexpr std::size_t mostLanes = 4000;

/// Servers commonly close an HTTP/2 connection at its thousandth request. Moving on first spares
/// those beyond it the wait for a new one.
constexpr std::uint32_t requestsPerHttp2Lane = 999;
/// One request goes ahead to open the next connection, so that the others need not wait for it.
constexpr std::uint32_t usesBeforeSuccessor = 750;
/// A request that an HTTP/2 server turns away unread moves to another connection, which may be
/// about to close too. A server that refuses it, or answers nobody, is pressed only this often.
constexpr int mostMoves = 20;

/// A server may write a 408 to an idle HTTP/1.1 connection, and Qt would take that for the answer
/// to the next request. No server's patience is shorter than this.
constexpr auto longestSafeIdle = 500ms;

/// Told that there is no proxy, Qt reads plain HTTP's headers with a system call for each byte,
/// which is half of all its work. Sent to the application's proxy, which prepareProcess() has set
/// to none, it connects just as directly but reads through a buffer.
class BufferedDirectRoute final : public QNetworkProxyFactory {
public:
    QList<QNetworkProxy> queryProxy(const QNetworkProxyQuery& /*query*/) override
    {
        return {QNetworkProxy::DefaultProxy};
    }
};

} // namespace

QtTransport::QtTransport(NetworkSetup setup, Duration tooSoonForSuccessor)
    : setup_(std::move(setup)), tooSoonForSuccessor_(tooSoonForSuccessor),
      maxLanes_(std::clamp<std::size_t>(
          (std::max(raiseDescriptorLimit(), descriptorsInReserve) - descriptorsInReserve) /
              descriptorsPerLane,
          1, mostLanes))
{
    // The first manager loads Qt's plug-ins, which should not delay the first request.
    addLane(false);
}

bool QtTransport::hasRoom() const
{
    return negotiation_ != Negotiation::UnderWay && (!open_.empty() || lanes_.size() < maxLanes_);
}

void QtTransport::addLane(bool knownHttp2)
{
    const auto lane =
        lanes_.insert(lanes_.end(), {.manager = std::make_unique<QNetworkAccessManager>(),
                                     .capacity = knownHttp2 ? setup_.streams : 1});
    if (setup_.proxy.type() == QNetworkProxy::NoProxy)
        lane->manager->setProxyFactory(new BufferedDirectRoute);
    else
        lane->manager->setProxy(setup_.proxy);
    open_.push_back(lane);
}

QtTransport::LaneHandle QtTransport::takeLane(bool cleartext)
{
    const bool needsSuccessor = open_.size() == 1 && open_.back()->capacity > 1 &&
                                open_.back()->uses == usesBeforeSuccessor &&
                                !open_.back()->staysOpen;
    if (open_.empty() || needsSuccessor)
        addLane(spokeHttp2_ || (setup_.protocol == Protocol::Http2 && cleartext));
    const auto lane = open_.back();
    if (const auto since = std::exchange(lane->idleSince, std::nullopt);
        since && Stopwatch::Machine::now() - *since > longestSafeIdle)
        lane->manager->clearConnectionCache();
    if (++lane->uses == usesBeforeSuccessor && !serverEndsConnections_)
        lane->staysOpen = Stopwatch::Machine::now() - lane->opened < tooSoonForSuccessor_;
    lane->retired = lane->uses >= requestsPerHttp2Lane && lane->capacity > 1 && !lane->staysOpen;
    if (++lane->inFlight >= lane->capacity || lane->retired)
        open_.pop_back();
    else if (needsSuccessor)
        std::swap(open_.front(), open_.back());
    return lane;
}

void QtTransport::send(const WireRequest& request, Duration timeout, Handler handler)
{
    dispatch({.request = translator_.translated(request, setup_),
              .method = QByteArray::fromStdString(request.method),
              .body = request.body,
              .origin = request.url.substr(
                  0, request.url.find_first_of("/?", request.url.find("//") + 2)),
              .deadline = Stopwatch::Machine::now() + timeout},
             mostMoves, std::move(handler));
}

void QtTransport::dispatch(const Submission& submission, int movesLeft, Handler handler)
{
    const auto lane = takeLane(!submission.encrypted());
    auto handleResult = [this, lane, submission, movesLeft, earlierAnswers = answers_,
                         handler = std::move(handler)](WireResult result) {
        release(lane, result);
        if (result.turnedAway == TurnedAway::No || movesLeft == 0 ||
            result.ended >= submission.deadline)
            return handler(std::move(result));
        const bool justUnlucky =
            result.turnedAway == TurnedAway::WithConnection && answers_ > earlierAnswers;
        dispatch(submission, justUnlucky ? mostMoves : movesLeft - 1, handler);
    };
    auto* exchange = new Exchange(*lane->manager, setup_, submission, http2Of(*lane, submission),
                                  std::move(handleResult));
    if (setup_.protocol == Protocol::Http2 && submission.encrypted() &&
        negotiation_ == Negotiation::NotBegun) {
        negotiation_ = Negotiation::UnderWay;
        exchange->onNegotiated = [this, lane](Protocol protocol) {
            handleNegotiated(lane, protocol);
        };
    }
}

std::shared_ptr<Http2Connection> QtTransport::http2Of(Lane& lane,
                                                      const Submission& submission) const
{
    if (setup_.protocol != Protocol::Http2)
        return nullptr;
    auto& connection = lane.http2[submission.origin];
    if (!connection) {
        connection = std::make_shared<Http2Connection>();
        connection->certain = !submission.encrypted();
    }
    return connection;
}

void QtTransport::handleNegotiated(LaneHandle lane, Protocol protocol)
{
    negotiation_ = Negotiation::Over;
    spokeHttp2_ = protocol == Protocol::Http2;
    if (spokeHttp2_ && lane->capacity < setup_.streams) {
        lane->capacity = setup_.streams;
        open_.push_back(lane);
    }
    if (onRoom)
        onRoom();
}

void QtTransport::release(LaneHandle lane, const WireResult& result)
{
    if (!lane->retired && lane->inFlight < lane->capacity)
        std::erase(open_, lane);
    --lane->inFlight;
    if (negotiation_ == Negotiation::UnderWay)
        negotiation_ = Negotiation::Over;
    if (result.delivery == Delivery::Answered) {
        ++answers_;
        spokeHttp2_ = result.protocol == Protocol::Http2;
    }
    if (result.protocol == Protocol::Http2)
        lane->capacity = setup_.streams;
    else if (lane->inFlight == 0)
        lane->idleSince = result.ended;
    // After a fault the connection may still hold part of a response, which the next request
    // would take for its own.
    lane->retired |= result.fault != Fault::None && result.delivery != Delivery::Unsent;
    lane->retired |= result.turnedAway != TurnedAway::No;
    serverEndsConnections_ |= result.turnedAway == TurnedAway::WithConnection;

    if (!lane->retired) {
        open_.push_back(lane);
    } else if (lane->inFlight == 0) {
        auto* manager = lane->manager.release();
        manager->setParent(&retired_);
        manager->deleteLater();
        lanes_.erase(lane);
    }
}

void QtTransport::abortAll()
{
    QList<QPointer<Exchange>> exchanges;
    for (const auto& lane : lanes_) {
        for (auto* child : lane.manager->children()) {
            if (auto* exchange = dynamic_cast<Exchange*>(child))
                exchanges.push_back(exchange);
        }
    }
    for (const auto& exchange : exchanges) {
        if (exchange)
            exchange->abort(Fault::Stopped);
    }
}

} // namespace ratescope
