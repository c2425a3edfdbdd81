#include "tests/support/world/ScriptedServer.h"

#include <sys/socket.h>

namespace ratescope::test {

QByteArray response(int status, const QByteArrayList& headers, const QByteArray& body)
{
    const auto lines = QByteArrayList{"HTTP/1.1 " + QByteArray::number(status) + " Status",
                                      "Content-Length: " + QByteArray::number(body.size())} +
                       headers;
    return lines.join("\r\n") + "\r\n\r\n" + body;
}

ScriptedServer::ScriptedServer(Script script) : script_(std::move(script))
{
    server_.setListenBacklogSize(1024);
    server_.listen(QHostAddress::LocalHost);
    QObject::connect(&server_, &QTcpServer::newConnection, [this] {
        while (auto* socket = server_.nextPendingConnection()) {
            socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
            QObject::connect(socket, &QTcpSocket::disconnected, socket, &QObject::deleteLater);
            QObject::connect(
                socket, &QTcpSocket::readyRead, socket,
                [this, socket, buffer = QByteArray()]() mutable { receive(*socket, buffer); });
        }
    });
}

ScriptedServer::ScriptedServer(const QByteArrayList& responses)
    : ScriptedServer([responses](const SeenRequest& request, QTcpSocket& socket) {
          if (const auto bytes = responses.value(request.index, responses.last()); bytes.isEmpty())
              socket.disconnectFromHost();
          else
              socket.write(bytes);
      })
{
}

QString ScriptedServer::url(const QString& path) const
{
    return QString("http://127.0.0.1:%1").arg(port()) + path;
}

void ScriptedServer::receive(QTcpSocket& socket, QByteArray& buffer)
{
    buffer += socket.readAll();
    const auto headEnd = buffer.indexOf("\r\n\r\n");
    if (headEnd < 0)
        return;
    auto lines = buffer.left(headEnd).split('\n');
    const auto start = lines.takeFirst().split(' ');
    SeenRequest request{.method = start.value(0),
                        .target = start.value(1),
                        .index = static_cast<int>(requests_.size())};
    for (const auto& line : lines) {
        const auto colon = line.indexOf(':');
        auto& value = request.headers[line.left(colon).toLower()];
        value += (value.isEmpty() ? "" : ", ") + line.mid(colon + 1).trimmed();
    }
    const auto length = request.headers.value("content-length").toLongLong();
    if (buffer.size() < headEnd + 4 + length)
        return;
    request.body = buffer.mid(headEnd + 4, length);
    buffer.remove(0, headEnd + 4 + length);
    requests_.push_back(request);
    script_(request, socket);
}

void reset(QTcpSocket& socket)
{
    const linger atOnce{1, 0};
    setsockopt(static_cast<int>(socket.socketDescriptor()), SOL_SOCKET, SO_LINGER, &atOnce,
               sizeof atOnce);
    socket.abort();
}

} // namespace ratescope::test
