#include "app/http/LoopbackServer.h"

#include "app/http/ServerConnection.h"
#include "app/storage/Files.h"
#include "core/base/Text.h"

#include <QNetworkProxy>

#include <fmt/format.h>

namespace ratescope {
namespace {

/// Connections that may arrive in one burst. Linux allows no more by default.
constexpr int listenBacklog = 4096;
/// A failure to accept most likely means no descriptors, which only time can mend.
constexpr auto restAfterFailure = 50ms;

} // namespace

LoopbackServer::LoopbackServer(std::uint16_t port, Handler handler) : handler_(std::move(handler))
{
    setProxy(QNetworkProxy::NoProxy);
    setListenBacklogSize(listenBacklog);
    if (!listen(QHostAddress::LocalHost, port))
        throw SystemError(
            fmt::format("cannot listen on port {}: {}", port, errorString().toStdString()));
    url_ = fmt::format("http://127.0.0.1:{}", serverPort());
    connect(this, &QTcpServer::acceptError, this, [this] {
        after(restAfterFailure, [this] {
            if (isListening())
                resumeAccepting();
        });
    });
}

bool LoopbackServer::isAddressee(const MessageHead& request) const
{
    const auto isForeignHost = [this](const Header& header) {
        if (!equalsIgnoringCase(header.name, "Host"))
            return false;
        const auto [name, port] = splitOnce(header.value, ':');
        return (name != "127.0.0.1" && !equalsIgnoringCase(name, "localhost")) ||
               (!port.empty() && port != std::to_string(serverPort()));
    };
    // Any other target names a host, as those do that are sent to a proxy.
    return (request.target.starts_with('/') || request.target == "*") &&
           request.method != "CONNECT" && std::ranges::none_of(request.headers, isForeignHost);
}

void LoopbackServer::after(Duration delay, std::function<void()> work)
{
    if (delay <= 0s)
        return work();
    agenda_.emplace(Stopwatch::Machine::now() + std::min<Duration>(delay, 24h), std::move(work));
    timer_.startAt(agenda_.begin()->first);
}

void LoopbackServer::runDueWork()
{
    const auto now = Stopwatch::Machine::now();
    while (!agenda_.empty() && agenda_.begin()->first <= now)
        agenda_.extract(agenda_.begin()).mapped()();
    if (!agenda_.empty())
        timer_.startAt(agenda_.begin()->first);
}

void LoopbackServer::shutDown()
{
    close();
    for (auto* connection : findChildren<QTcpSocket*>(Qt::FindDirectChildrenOnly))
        connection->disconnectFromHost();
}

void LoopbackServer::incomingConnection(qintptr descriptor)
{
    new ServerConnection(*this, descriptor, ++connections_);
}

} // namespace ratescope
