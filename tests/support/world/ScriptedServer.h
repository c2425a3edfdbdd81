#pragma once

#include <QMap>
#include <QTcpServer>
#include <QTcpSocket>

#include <functional>

namespace ratescope::test {

struct SeenRequest {
    QByteArray method;
    QByteArray target;
    /// By lower-case name.
    QMap<QByteArray, QByteArray> headers;
    QByteArray body;
    /// From zero, in the order of arrival.
    int index = 0;
};

/// A whole HTTP/1.1 response. Each header is "Name: value".
QByteArray response(int status, const QByteArrayList& headers = {}, const QByteArray& body = {});

/// A loopback server on this thread's event loop that counts what it receives, and answers, or
/// misbehaves, by writing to the raw socket.
class ScriptedServer {
public:
    using Script = std::function<void(const SeenRequest&, QTcpSocket&)>;

    explicit ScriptedServer(Script script);
    /// Writes these in turn, and the last from then on. An empty one drops the connection.
    explicit ScriptedServer(const QByteArrayList& responses);

    QString url(const QString& path = "/") const;
    quint16 port() const { return server_.serverPort(); }
    const QList<SeenRequest>& requests() const { return requests_; }

private:
    void receive(QTcpSocket& socket, QByteArray& buffer);

    Script script_;
    QList<SeenRequest> requests_;
    QTcpServer server_;
};

/// Closes with a TCP reset in place of an orderly shutdown.
void reset(QTcpSocket& socket);

} // namespace ratescope::test
