#pragma once

#include "app/net/Exchange.h"
#include "app/net/RequestTranslator.h"
#include "app/net/Transport.h"

#include <QNetworkAccessManager>

#include <list>
#include <map>

namespace ratescope {

/// A pool of QNetworkAccessManagers.
///
/// One manager opens six connections to a host and queues further requests unseen, and a drop on
/// one connection can fail requests that were never sent. So each manager, a lane, carries one
/// HTTP/1.1 request at a time, or a bounded number of HTTP/2 streams.
class QtTransport final : public Transport {
public:
    /// A run that uses up an HTTP/2 connection this soon would spend a tenth of its time on
    /// handshakes. It moves on only once the server has been seen to end a connection.
    static constexpr Duration usuallyTooSoon = 250ms;

    explicit QtTransport(NetworkSetup setup, Duration tooSoonForSuccessor = usuallyTooSoon);

    bool hasRoom() const override;
    void send(const WireRequest& request, Duration timeout, Handler handler) override;
    void abortAll() override;

private:
    struct Lane {
        std::unique_ptr<QNetworkAccessManager> manager;
        std::uint32_t inFlight = 0;
        std::uint32_t capacity = 1;
        std::uint32_t uses = 0;
        bool retired = false;
        Stopwatch::Machine::time_point opened = Stopwatch::Machine::now();
        /// Its HTTP/2 connection is used until the server ends it.
        bool staysOpen = false;
        std::optional<Stopwatch::Machine::time_point> idleSince;
        /// By origin.
        std::map<std::string, std::shared_ptr<Http2Connection>> http2;
    };
    using LaneHandle = std::list<Lane>::iterator;

    /// Over TLS the server may settle on HTTP/1.1. The first handshake tells, and other requests
    /// wait for it, since each would otherwise open a connection of its own.
    enum class Negotiation : std::uint8_t { NotBegun, UnderWay, Over };

    void addLane(bool knownHttp2);
    LaneHandle takeLane(bool cleartext);
    void dispatch(const Submission& submission, int movesLeft, Handler handler);
    std::shared_ptr<Http2Connection> http2Of(Lane& lane, const Submission& submission) const;
    void handleNegotiated(LaneHandle lane, Protocol protocol);
    void release(LaneHandle lane, const WireResult& result);

    NetworkSetup setup_;
    Duration tooSoonForSuccessor_;
    RequestTranslator translator_;
    std::size_t maxLanes_;
    Negotiation negotiation_ = Negotiation::NotBegun;
    /// In the latest handshake or response.
    bool spokeHttp2_ = false;
    bool serverEndsConnections_ = false;
    std::uint64_t answers_ = 0;
    /// Owns retired managers until the event loop deletes them.
    QObject retired_;
    std::list<Lane> lanes_;
    /// Lanes with room. The last is the most recently used, so its connection is the warmest.
    std::vector<LaneHandle> open_;
};

} // namespace ratescope
