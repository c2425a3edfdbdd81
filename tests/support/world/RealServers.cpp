#include "tests/support/world/RealServers.h"

#include "tests/support/world/Program.h"

#include <QTcpServer>
#include <QTcpSocket>
#include <QTest>

namespace ratescope::test {

QString makeCertificate(const QString& stem)
{
    const auto made = runProgram("openssl", {"req", "-x509", "-newkey", "ec", "-pkeyopt",
                                             "ec_paramgen_curve:prime256v1", "-nodes", "-days", "2",
                                             "-subj", "/CN=" + stem.section('/', -1), "-addext",
                                             "subjectAltName=IP:127.0.0.1", "-keyout",
                                             stem + "-key.pem", "-out", stem + ".pem"});
    if (made.exitCode != 0)
        qFatal("%s", qPrintable(made.err));
    return putFile(stem + "-both.pem", contentsOf(stem + ".pem") + contentsOf(stem + "-key.pem"));
}

quint16 freePort()
{
    QTcpServer server;
    server.listen(QHostAddress::LocalHost);
    return server.serverPort();
}

RealServer::~RealServer()
{
    process_.kill();
    process_.waitForFinished();
}

QString RealServer::url(const QString& path, const QString& scheme) const
{
    return QString("%1://127.0.0.1:%2").arg(scheme).arg(port_) + path;
}

QString RealServer::configure(const QString& name, QString text) const
{
    return putFile(filePath(name), text.replace("PORT", QString::number(port_)).toUtf8());
}

void RealServer::start(const QString& program, const QStringList& arguments)
{
    process_.setProcessChannelMode(QProcess::MergedChannels);
    process_.setWorkingDirectory(folder_.path());
    process_.start(program, arguments);
    const auto isListening = [this] {
        QTcpSocket socket;
        socket.connectToHost(QHostAddress::LocalHost, port_);
        return socket.waitForConnected(1000);
    };
    if (!QTest::qWaitFor(isListening, 20'000))
        qFatal("%s did not start: %s %s", qPrintable(program), qPrintable(process_.errorString()),
               process_.readAll().constData());
}

Nginx::Nginx(const QString& server, const QString& http, const QString& listen)
{
    const auto config = configure("nginx.conf", QString(R"(
        daemon off; master_process off; pid nginx.pid; error_log error.log crit;
        events { worker_connections 1000; }
        http {
            client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
            uwsgi_temp_path temp; scgi_temp_path temp;
            log_format brief '$status $request_method $request_uri $server_protocol';
            access_log access.log brief;
            %1
            server { listen 127.0.0.1:PORT %2; %3 }
        })")
                                                    .arg(http, listen, server));
    start("nginx", {"-p", filePath(""), "-e", "stderr", "-c", config});
}

Nginx Nginx::limitedTo(int perSecond, int burst, int status)
{
    // `return` would answer before the limit is applied.
    return Nginx(
        QString("location / { limit_req zone=z %1 nodelay; limit_req_status %2; empty_gif; }")
            .arg(burst > 0 ? QString("burst=%1").arg(burst) : "")
            .arg(status),
        QString("limit_req_zone $server_port zone=z:1m rate=%1r/s;").arg(perSecond));
}

QStringList Nginx::log(qsizetype expected) const
{
    // A request is logged just after its response has left.
    QStringList lines;
    std::ignore = QTest::qWaitFor([&] {
        lines = QString(contentsOf(filePath("access.log"))).split('\n', Qt::SkipEmptyParts);
        return lines.size() >= expected;
    });
    return lines;
}

HaProxy::HaProxy(const QString& frontend, const QString& bind)
{
    const auto config = configure("haproxy.cfg", QString(R"(
        global
            maxconn 400
            nbthread 1
        defaults
            mode http
            timeout connect 5s
            timeout client 30s
            timeout server 30s
        frontend api
            bind 127.0.0.1:PORT %1
            %2
)")
                                                     .arg(bind, frontend));
    start("haproxy", {"-db", "-f", config});
}

} // namespace ratescope::test
