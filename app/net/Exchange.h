#pragma once

#include "app/net/NetworkSetup.h"
#include "app/net/Transport.h"

#include <QBasicTimer>
#include <QObject>

class QNetworkAccessManager;
class QNetworkReply;
class QNetworkRequest;

namespace ratescope {

/// How often Qt may send the request again by itself, if its connection drops.
std::uint32_t mostForcedCopies(const WireRequest& request);

/// One request through a manager, from submission to result. It deletes itself when done.
class Exchange final : public QObject {
public:
    Exchange(QNetworkAccessManager& manager, const NetworkSetup& setup, const WireRequest& request,
             const QNetworkRequest& prepared, Duration timeout, Transport::Handler handler);

    void abort(Fault fault);

    /// Called if the request opens a TLS connection, with what the handshake agreed on.
    std::function<void(Protocol)> onNegotiated;

protected:
    void timerEvent(QTimerEvent* event) override;

private:
    void handleEncrypted();
    void handleRequestSent();
    void drain();
    void finish();
    void classify();

    Transport::Handler handler_;
    QNetworkReply* reply_ = nullptr;
    QBasicTimer timeout_;
    WireResult result_;
    std::size_t bodyKept_;
    std::optional<Fault> abortedFor_;
    bool guarded_ = false;
    bool requestSent_ = false;
    /// A new TLS connection is being made, so nothing has gone out yet.
    bool awaitingHandshake_ = false;
    bool done_ = false;
};

} // namespace ratescope
