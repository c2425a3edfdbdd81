#include "app/net/QtTransport.h"
#include "tests/support/Test.h"
#include "tests/support/world/Live.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/RealServers.h"
#include "tests/support/world/ScriptedServer.h"

#include <QDir>
#include <QEventLoop>

namespace ratescope::test {

/// TLS, HTTP/2 and proxies, against real nginx and HAProxy.
class ConnectionTest : public QObject {
    Q_OBJECT

    QString pem(const QString& name) const { return folder_.filePath(name + ".pem"); }
    QString trusting() const { return "connection.ca=" + pem("server"); }
    QString tlsDirectives() const
    {
        return QString("ssl_certificate %1; ssl_certificate_key %2;")
            .arg(pem("server"), pem("server-key"));
    }

    QTemporaryDir folder_;

private Q_SLOTS:
    void initTestCase()
    {
        for (const QString name : {"server", "client"})
            makeCertificate(folder_.filePath(name));
    }

    void anUntrustedCertificateFailsOnceAndSendsNothing()
    {
        const Nginx nginx(tlsDirectives() + "return 204;", {}, "ssl");
        const auto url = nginx.url("/", "https");
        const auto refused = runLive(quickProfile(url));
        QCOMPARE(refused.attempts.size(), 1U);
        QCOMPARE(refused.attempts[0].fault, Fault::Certificate);
        QCOMPARE(refused.attempts[0].delivery, Delivery::Unsent);
        VERIFY_CONTAINS(refused.details[0].notes.at(0), "self-signed");
        QCOMPARE(runLive(quickProfile(QString(url).replace("127.0.0.1", "localhost"), {trusting()}))
                     .attempts.at(0)
                     .fault,
                 Fault::Certificate);

        QCOMPARE(runLive(quickProfile(url, {trusting()})).attempts.at(0).status, 204);
        QCOMPARE(runLive(quickProfile(url, {"connection.verify=off"})).attempts.at(0).status, 204);
        QCOMPARE(runLive(quickProfile(url)).attempts.at(0).fault, Fault::Certificate);
        QCOMPARE(nginx.log(2).size(), 2);
    }

    void anExtraCaKeepsTheSystemsRoots()
    {
        const auto setup = setUpNetwork({.caFile = pem("server").toStdString()},
                                        QUrl("https://127.0.0.1/"), QDir());
        QCOMPARE(setup.tls->caCertificates().size(),
                 QSslConfiguration::systemCaCertificates().size() + 1);
    }

    void aClientCertificateIsPresented()
    {
        const Nginx nginx(tlsDirectives() + "ssl_verify_client on; ssl_client_certificate " +
                              pem("client") + "; return 204;",
                          {}, "ssl");
        const auto url = nginx.url("/", "https");
        QCOMPARE(runLive(quickProfile(url, {trusting()})).attempts.at(0).status, 400);
        QCOMPARE(runLive(quickProfile(url, {trusting(), "connection.cert=" + pem("client"),
                                            "connection.key=" + pem("client-key")}))
                     .attempts.at(0)
                     .status,
                 204);

        const HaProxy haproxy("http-request return status 204",
                              QString("ssl crt %1 ca-file %2 verify required")
                                  .arg(pem("server-both"), pem("client")));
        QCOMPARE(runLive(quickProfile(haproxy.url("/", "https"),
                                      {trusting(), "connection.cert=" + pem("client-both")}))
                     .attempts.at(0)
                     .status,
                 204);
        VERIFY_CONTAINS(
            inputErrorOf([&] { runLive(quickProfile(url, {"connection.cert=" + pem("client")})); }),
            "connection.key");
    }

    void aFailedHandshakeIsUnsent()
    {
        const Nginx plain("return 204;");
        const auto run =
            runLive(quickProfile(plain.url("/", "https"), {"policy.attempts=2"}, "POST"));
        QCOMPARE(run.attempts.size(), 2U);
        QCOMPARE(run.attempts[1].fault, Fault::Handshake);
        QCOMPARE(run.attempts[1].delivery, Delivery::Unsent);
    }

    void aDroppedGetOverTlsIsNotCopied()
    {
        const Nginx nginx(tlsDirectives() + "return 444;", {}, "ssl");
        const auto run =
            runLive(quickProfile(nginx.url("/", "https"), {trusting(), "policy.attempts=3"}));
        QCOMPARE(run.attempts.size(), 3U);
        QCOMPARE(run.attempts[2].fault, Fault::Dropped);
        QTest::qWait(100);
        QCOMPARE(nginx.log(3).size(), 3);
    }

    void theProtocolIsASettingAndIsRecorded_data()
    {
        QTest::addColumn<QString>("listen");
        QTest::addColumn<QString>("setting");
        QTest::addColumn<QString>("logged");
        QTest::newRow("HTTP/1.1 by default") << "ssl http2"
                                             << "http1"
                                             << "HTTP/1.1";
        QTest::newRow("HTTP/2 over TLS") << "ssl http2"
                                         << "http2"
                                         << "HTTP/2.0";
        QTest::newRow("HTTP/2 in the clear") << "http2"
                                             << "HTTP/2"
                                             << "HTTP/2.0";
        QTest::newRow("falling back") << "ssl"
                                      << "http2"
                                      << "HTTP/1.1";
    }

    void theProtocolIsASettingAndIsRecorded()
    {
        QFETCH(QString, listen);
        QFETCH(QString, setting);
        QFETCH(QString, logged);
        // Enough calls for nginx to end an HTTP/2 connection, which must cost none of them.
        constexpr int calls = 2200;
        const Nginx nginx(tlsDirectives() + "return 204;", {}, listen);
        auto profile = quickProfile(nginx.url("/", listen.contains("ssl") ? "https" : "http"),
                                    {trusting(), "connection.protocol=" + setting,
                                     "traffic.calls=" + QString::number(calls),
                                     "traffic.concurrency=8", "policy.attempts=1"},
                                    "POST");
        profile.requests.front().body = {BodyKind::Text, "x"};
        const auto run = runLive(profile);
        QCOMPARE(run.summary.progress.succeeded, calls);
        QCOMPARE(std::ranges::count(run.attempts,
                                    logged == "HTTP/2.0" ? Protocol::Http2 : Protocol::Http1,
                                    &Attempt::protocol),
                 calls);
        QCOMPARE(nginx.log(calls).filter(logged).size(), calls);
    }

    void streamsThatTheServerTurnsAwayCostNoCall_data()
    {
        QTest::addColumn<QString>("listen");
        QTest::addColumn<int>("requestsPerConnection");
        QTest::newRow("TLS") << "ssl http2" << 100;
        QTest::newRow("in the clear") << "http2" << 100;
        QTest::newRow("fewer than are in flight") << "http2" << 7;
    }

    void streamsThatTheServerTurnsAwayCostNoCall()
    {
        QFETCH(QString, listen);
        QFETCH(int, requestsPerConnection);
        constexpr int calls = 600;
        const Nginx nginx(tlsDirectives() + "return 204;",
                          QString("keepalive_requests %1;").arg(requestsPerConnection), listen);
        const auto result =
            runRateScope({"run", nginx.url("/{{$call}}", listen.contains("ssl") ? "https" : "http"),
                          "-d", "x", "--calls", QString::number(calls), "--set", trusting(),
                          "--set", "connection.protocol=http2", "--set", "traffic.concurrency=16",
                          "--set", "policy.attempts=1", "--json", "-q"});
        QCOMPARE(result.err, "");
        QCOMPARE(result.json()["answered"].toInt(), calls);
        QCOMPARE(result.json()["attempts"].toInt(), calls);
        auto log = nginx.log(calls);
        QCOMPARE(log.removeDuplicates(), 0);
        QCOMPARE(log.size(), calls);
    }

    void aWriteDroppedAfterFallingBackFromHttp2IsNotMoved()
    {
        const Nginx nginx(tlsDirectives() + "return 444;", {}, "ssl");
        const auto run = runLive(quickProfile(nginx.url("/", "https"),
                                              {trusting(), "connection.protocol=http2"}, "POST"));
        QCOMPARE(run.attempts.at(0).delivery, Delivery::Unknown);
        QCOMPARE(nginx.log(1).size(), 1);
    }

    void aHostHeaderIsSentOrRefusedButNeverDropped()
    {
        const Nginx nginx(tlsDirectives() + "add_header X-Host $host; return 204;", {},
                          "ssl http2");
        auto profile = quickProfile(nginx.url("/", "https"), {trusting()});
        profile.requests.front().headers = {{"Host", "shop.test"}};
        VERIFY_CONTAINS(formatHeaders(runLive(profile).details.at(0).responseHeaders), "shop.test");

        profile.connection.protocol = Protocol::Http2;
        VERIFY_CONTAINS(inputErrorOf([&] { runLive(profile); }), "connection.protocol=http1");
        profile.requests.front().headers = {{"Host", "127.0.0.1:" + std::to_string(nginx.port())}};
        QCOMPARE(runLive(profile).attempts.at(0).protocol, Protocol::Http2);
        QCOMPARE(nginx.log(2).size(), 2);
    }

    void anOpeningBurstOverHttp2SharesOneConnection()
    {
        const Nginx nginx(tlsDirectives() + "add_header X-Line $connection; return 204;", {},
                          "ssl http2");
        const auto run = runLive(
            quickProfile(nginx.url("/", "https"), {trusting(), "connection.protocol=http2",
                                                   "traffic.calls=30", "traffic.concurrency=30"}));
        QCOMPARE(run.summary.progress.succeeded, 30U);
        std::set<std::string> connections;
        for (const auto& detail : run.details)
            connections.insert(findHeader(detail.responseHeaders, "x-line")->value);
        QCOMPARE(connections.size(), 1U);
    }

    void onlyAFastRunKeepsItsHttp2ConnectionBeyondAThousandRequests()
    {
        const Nginx nginx("add_header X-Line $connection; return 204;", "keepalive_requests 5000;",
                          "http2");
        const WireRequest request{.method = "GET", .url = nginx.url().toStdString()};
        const auto connectionsUsed = [&](Duration tooSoonForSuccessor) {
            QtTransport transport({.protocol = Protocol::Http2, .streams = 8}, tooSoonForSuccessor);
            std::set<std::string> connections;
            QEventLoop loop;
            for (int sent = 0; sent < 1100; ++sent) {
                transport.send(request, 10s, [&](const WireResult& result) {
                    const auto* line = findHeader(result.headers, "x-line");
                    connections.insert(line ? line->value : "none");
                    loop.quit();
                });
                loop.exec();
            }
            return connections.size();
        };
        QCOMPARE(connectionsUsed(1h), 1U);
        QCOMPARE(connectionsUsed(0s), 2U);
    }

    void aFailedFirstHandshakeHoldsNoOtherCall()
    {
        const Nginx nginx(tlsDirectives() + "return 204;", {}, "ssl http2");
        const auto run = runLive(
            quickProfile(nginx.url("/", "https"), {"connection.protocol=http2", "traffic.calls=5",
                                                   "traffic.concurrency=5"}));
        QCOMPARE(std::ranges::count(run.attempts, Fault::Certificate, &Attempt::fault), 5);
    }

    void http2KeepsTwoHundredInFlightAndOutlivesTimeouts()
    {
        QList<QTcpSocket*> held;
        const ScriptedServer backend([&](const SeenRequest& request, QTcpSocket& socket) {
            if (request.target == "/7")
                return;
            held.push_back(&socket);
            for (auto* waiting : held.size() == 199 ? held : decltype(held)())
                waiting->write(response(200));
        });
        const Nginx nginx(QString("location / { proxy_pass %1; }").arg(backend.url({})), {},
                          "http2");
        const auto run = runLive(
            quickProfile(nginx.url("/{{$call}}"),
                         {"connection.protocol=http2", "traffic.calls=200",
                          "traffic.concurrency=200", "policy.attempts=1", "policy.timeout=4s"}));
        QCOMPARE(run.summary.progress.succeeded, 199U);
        QCOMPARE(run.attempts.back().fault, Fault::Timeout);
    }

    void aProxyInTheProfileGetsEachRequestOnceWithItsCredentials()
    {
        const Nginx nginx("return 204;");
        const HaProxy proxy(QString(R"(
            http-request return status 407 unless { req.hdr(proxy-authorization) -m end YW5uOnByb3h5LXdvcmQ= }
            http-request set-path /proxied
            default_backend origin
        backend origin
            server one 127.0.0.1:%1)")
                                .arg(nginx.port()));
        const auto run = runLive(quickProfile(
            nginx.url(), {"connection.proxy=" + proxy.url({}).replace("://", "://ann:proxy-word@")},
            "POST"));
        QCOMPARE(run.attempts.at(0).status, 204);
        QCOMPARE(nginx.log(1), QStringList{"204 POST /proxied HTTP/1.1"});
    }

    void httpsIsTunnelledThroughAProxy()
    {
        const Nginx nginx(tlsDirectives() + "return 204;", {}, "ssl");
        const ScriptedServer proxy([&](const SeenRequest&, QTcpSocket& client) {
            auto* origin = new QTcpSocket(&client);
            origin->connectToHost(QHostAddress::LocalHost, nginx.port());
            QObject::disconnect(&client, &QTcpSocket::readyRead, nullptr, nullptr);
            connect(&client, &QTcpSocket::readyRead, origin,
                    [&client, origin] { origin->write(client.readAll()); });
            connect(origin, &QTcpSocket::readyRead, &client,
                    [&client, origin] { client.write(origin->readAll()); });
            client.write("HTTP/1.1 200 Connected\r\n\r\n");
        });
        const auto run = runLive(
            quickProfile(nginx.url("/", "https"), {trusting(), "connection.proxy=" + proxy.url(),
                                                   "auth.type=bearer", "auth.token=abcdefgh"}));
        QCOMPARE(run.attempts.at(0).status, 204);
        QCOMPARE(proxy.requests().value(0).method, "CONNECT");
        QVERIFY(!proxy.requests()[0].headers.contains("authorization"));
    }

    void theEnvironmentsProxyIsChosenForOtherHostsOnly()
    {
        // Only the choice is made here; nothing is sent to these names.
        const ScopedVariable proxy("http_proxy", "http://127.0.0.1:3128");
        const ScopedVariable exceptions("no_proxy", "inside.invalid");
        const auto proxyFor = [](const char* url) {
            return setUpNetwork({}, QUrl(url), QDir()).proxy;
        };
        QCOMPARE(proxyFor("http://api.invalid/").port(), 3128);
        QCOMPARE(proxyFor("http://inside.invalid/").type(), QNetworkProxy::NoProxy);
        QCOMPARE(proxyFor("http://localhost/").type(), QNetworkProxy::NoProxy);
    }

    void aProxyThatIsDownIsNamed()
    {
        const Nginx nginx("return 204;");
        const auto run = runLive(quickProfile(
            nginx.url(), {QString("connection.proxy=http://127.0.0.1:%1").arg(freePort()),
                          "policy.attempts=1"}));
        QCOMPARE(run.attempts.at(0).fault, Fault::Proxy);
        QCOMPARE(run.attempts[0].delivery, Delivery::Unsent);
    }

    void haProxysLimitIsSeenAsItIs()
    {
        const HaProxy haproxy(R"(
            stick-table type ip size 10 store http_req_rate(60s)
            http-request track-sc0 src
            http-request deny deny_status 429 if { sc_http_req_rate(0) gt 10 }
            http-request return status 200)");
        const auto run =
            runLive(quickProfile(haproxy.url(), {"traffic.calls=15", "policy.attempts=1"}));
        QCOMPARE(run.summary.totals.firstRefusal(), std::optional<std::uint64_t>(11));
        QCOMPARE(run.summary.totals.count(Outcome::Throttled), 5U);
    }
};

RATESCOPE_TEST(ConnectionTest)

} // namespace ratescope::test

#include "ConnectionTest.moc"
