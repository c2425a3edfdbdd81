#include "tests/support/Test.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/RealServers.h"
#include "tests/support/world/ScriptedServer.h"

#include <QJsonObject>
#include <QPointer>
#include <QUrl>

namespace ratescope::test {

/// What passes through a watch, byte for byte, with the server doing the counting.
class ProxyTest : public QObject {
    Q_OBJECT

    /// `ratescope watch` with no command.
    class Proxy {
    public:
        explicit Proxy(const QStringList& arguments)
        {
            process_.start(PROGRAM, QStringList{"watch", "--json", "-q"} + arguments);
            process_.waitForReadyRead();
            url = QUrl(process_.readLine().trimmed());
        }

        ~Proxy() { stop(); }

        QJsonObject stop()
        {
            process_.terminate();
            process_.waitForFinished(30'000);
            return ProgramResult{.out = process_.readAllStandardOutput()}.json();
        }

        QUrl url;

    private:
        QProcess process_;
    };

    struct RawClient : QTcpSocket {
        RawClient(const Proxy& proxy, const QByteArray& bytes)
        {
            connect(this, &QIODevice::readyRead, [this] { received += readAll(); });
            connectToHost("127.0.0.1", static_cast<quint16>(proxy.url.port()));
            waitForConnected();
            write(bytes);
            flush();
        }

        QByteArray received;
    };

    static QByteArray get(const QByteArray& target)
    {
        return "GET " + target + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
    }

private Q_SLOTS:
    void requestAndResponsePassAsTheyAre()
    {
        const QByteArray answer =
            "HTTP/1.1 302 Look There\r\nSet-Cookie: a=1\r\nSet-Cookie: b=2\r\n"
            "Location: /other\r\nContent-Length: 2\r\n\r\nhi";
        const ScriptedServer server(QByteArrayList{answer});
        Proxy proxy({server.url("/v1/")});
        QCOMPARE(proxy.url.path(), "/v1/");
        const RawClient client(proxy,
                               "PROPFIND /v1/a%2Fb/../c?x=%7e HTTP/1.1\r\nHost: localhost\r\n"
                               "X-A: 1\r\nX-A: 2\r\nConnection: X-Hop\r\nX-Hop: 1\r\n"
                               "Content-Length: 4\r\n\r\nbody");
        QTRY_COMPARE(client.received, answer);

        QCOMPARE(server.requests().size(), 1);
        const auto& seen = server.requests().front();
        QCOMPARE(seen.method + " " + seen.target + " " + seen.body,
                 "PROPFIND /v1/a%2Fb/../c?x=%7e body");
        const QMap<QByteArray, QByteArray> headers{
            {"host", "127.0.0.1:" + QByteArray::number(server.port())},
            {"x-a", "1, 2"},
            {"content-length", "4"}};
        QCOMPARE(seen.headers, headers);
        QCOMPARE(proxy.stop()["succeeded"], 1);
    }

    void eventsPassAsTheyCome()
    {
        QPointer<QTcpSocket> stream;
        const ScriptedServer server([&](const SeenRequest&, QTcpSocket& socket) {
            stream = &socket;
            socket.write(
                "HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"
                "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n9\r\ndata: 1\n\n\r\n");
        });
        const Proxy proxy({server.url()});
        const RawClient client(proxy, get("/events"));
        QTRY_VERIFY(client.received.contains("data: 1"));
        QVERIFY(client.received.startsWith("HTTP/1.1 103"));
        stream->write("9\r\ndata: 2\n\n\r\n0\r\nX-Sum: 2\r\n\r\n");
        QTRY_VERIFY(client.received.endsWith("data: 2\n\n\r\n0\r\nX-Sum: 2\r\n\r\n"));
    }

    void largeBodiesPassBothWaysOverTls()
    {
        const QTemporaryDir folder;
        const auto certificate = makeCertificate(folder.filePath("server"));
        QByteArray bytes;
        for (int number = 0; bytes.size() < 20 << 20; ++number)
            bytes += QByteArray::number(number).repeated(100);
        const auto sent = putFile(folder.filePath("sent"), bytes);
        const ScriptedServer echo([](const SeenRequest& request, QTcpSocket& socket) {
            socket.write("HTTP/1.0 200 OK\r\n\r\n" + request.body);
            socket.disconnectFromHost();
        });
        const Nginx nginx(
            QString("ssl_certificate %1; ssl_certificate_key %1; client_max_body_size 0;"
                    "client_body_buffer_size 32m; chunked_transfer_encoding off;"
                    "proxy_buffering off; location / { proxy_pass %2; }")
                .arg(certificate, echo.url()),
            {}, "ssl");
        const QStringList curl{"--",
                               "curl",
                               "-sS",
                               "{url}",
                               "--data-binary",
                               "@" + sent,
                               "-H",
                               "Transfer-Encoding: chunked",
                               "-o",
                               folder.filePath("got")};

        const auto untrusted = runRateScope(QStringList{"watch", nginx.url("/", "https")} + curl);
        VERIFY_CONTAINS(contentsOf(folder.filePath("got")), "certificate rejected");
        QCOMPARE(untrusted.exitCode, 1);
        const auto trusted = runRateScope(
            QStringList{"watch", nginx.url("/", "https"), "--set", "connection.ca=" + certificate} +
            curl);
        QVERIFY2(trusted.exitCode == 0, qPrintable(trusted.out + trusted.err));
        QVERIFY(contentsOf(folder.filePath("got")) == bytes);
        QCOMPARE(echo.requests().size(), 1);
    }

    void aBrokenConnectionReachesTheClientAndIsNotRetried()
    {
        const ScriptedServer server(QByteArrayList{response(200), {}});
        Proxy proxy({server.url()});
        const RawClient client(proxy, get("/a") + get("/b"));
        QTRY_COMPARE(client.state(), QAbstractSocket::UnconnectedState);
        QCOMPARE(client.received.count("HTTP/1.1"), 1);
        QCOMPARE(proxy.stop()["unknown"], 1);
        QCOMPARE(server.requests().size(), 2);
    }

    void whatCannotBePassedIsRefusedClearly_data()
    {
        QTest::addColumn<QByteArray>("request");
        QTest::addColumn<QString>("status");
        QTest::addColumn<QString>("reason");
        const auto row = [](const char* name, const QByteArray& head) -> QTestData& {
            return QTest::newRow(name) << head + "\r\n\r\n";
        };
        row("foreign", "GET / HTTP/1.1\r\nHost: other.invalid") << "403"
                                                                << "another host";
        row("suffix", "GET / HTTP/1.1\r\nHost: localhost.invalid") << "403"
                                                                   << "another host";
        row("as a proxy", "GET http://other.invalid/ HTTP/1.1") << "403"
                                                                << "not as a proxy";
        row("large", "PUT / HTTP/1.1\r\nContent-Length: 9999999999") << "413"
                                                                     << "256 MB";
        row("no HTTP", "\x16\x03\x01") << "400"
                                       << "no readable HTTP";
    }

    void whatCannotBePassedIsRefusedClearly()
    {
        QFETCH(QByteArray, request);
        QFETCH(QString, status);
        QFETCH(QString, reason);
        const ScriptedServer server(QByteArrayList{response(200)});
        const Proxy proxy({server.url()});
        const RawClient client(proxy, request);
        QTRY_VERIFY(client.received.endsWith("}\n"));
        VERIFY_CONTAINS(client.received, "HTTP/1.1 " + status);
        VERIFY_CONTAINS(client.received, reason);
        QVERIFY(server.requests().isEmpty());
    }

    void aSilentTargetTimesOutIfAsked()
    {
        const ScriptedServer server([](const SeenRequest&, QTcpSocket&) {});
        const Proxy proxy({server.url(), "--timeout", "50ms"});
        const RawClient client(proxy, get("/"));
        QTRY_VERIFY(client.received.startsWith("HTTP/1.1 504"));
    }

    void addedLimitsRefuseBeforeTheTarget()
    {
        const ScriptedServer server(QByteArrayList{response(204)});
        const Proxy proxy({server.url(), "--limit", "1/h"});
        const RawClient client(proxy, get("/a") + get("/b"));
        QTRY_VERIFY(client.received.contains("HTTP/1.1 429"));
        QVERIFY(client.received.startsWith("HTTP/1.1 204"));
        QCOMPARE(server.requests().size(), 1);
    }

    void aRequestWhoseClientHasGoneIsNeverSent()
    {
        const ScriptedServer server(QByteArrayList{response(200)});
        Proxy proxy(
            {server.url(), "--pace", "--set", "policy.pacing=fixed", "--set", "policy.pace=1/s"});
        RawClient leaving(proxy, get("/first") + get("/gone"));
        QTRY_VERIFY(!leaving.received.isEmpty());
        leaving.disconnectFromHost();
        const RawClient staying(proxy, get("/last"));
        QTRY_VERIFY(!staying.received.isEmpty());
        QCOMPARE(server.requests().size(), 2);
        QCOMPARE(server.requests().back().target, "/last");
        QCOMPARE(proxy.stop()["unsent"], 1);
    }
};

RATESCOPE_TEST(ProxyTest)

} // namespace ratescope::test

#include "ProxyTest.moc"
