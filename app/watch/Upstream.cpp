#include "app/watch/Upstream.h"

#include "app/http/ServerConnection.h"
#include "app/net/Url.h"

#include <QSslSocket>

namespace ratescope {
namespace {

/// A request that meets a connection just as the server closes it is lost, and a proxy must not
/// send it again. Servers keep idle ones for two seconds or more.
constexpr auto longestIdle = 1s;

} // namespace

Upstream::Upstream(QUrl origin, NetworkSetup network)
    : origin_(std::move(origin)), network_(std::move(network)),
      authority_(origin_.authority(QUrl::FullyEncoded).toStdString())
{
}

QTcpSocket& Upstream::take()
{
    closeStale();
    while (!idle_.empty()) {
        auto& socket = *idle_.back().socket;
        idle_.pop_back();
        // The server may have closed it, or written a 408 to it.
        socket.waitForReadyRead(0);
        if (socket.state() == QAbstractSocket::ConnectedState && socket.bytesAvailable() == 0)
            return socket;
        giveBack(socket, false);
    }
    auto* socket = origin_.scheme() == "https" ? new QSslSocket(this) : new QTcpSocket(this);
    socket->setProxy(network_.proxy);
    socket->setReadBufferSize(socketBacklog);
    return *socket;
}

void Upstream::open(QTcpSocket& socket) const
{
    const auto host = origin_.host(QUrl::FullyEncoded);
    auto* secure = qobject_cast<QSslSocket*>(&socket);
    const auto port = portOf(origin_);
    if (!secure)
        return socket.connectToHost(host, port);
    if (network_.tls)
        secure->setSslConfiguration(*network_.tls);
    secure->connectToHostEncrypted(host, port);
}

void Upstream::giveBack(QTcpSocket& socket, bool isReusable)
{
    if (isReusable) {
        idle_.push_back({&socket, Stopwatch::Machine::now()});
    } else {
        socket.abort();
        socket.deleteLater();
    }
}

void Upstream::closeStale()
{
    const auto now = Stopwatch::Machine::now();
    for (; !idle_.empty() && now - idle_.front().since > longestIdle; idle_.pop_front())
        giveBack(*idle_.front().socket, false);
}

} // namespace ratescope
