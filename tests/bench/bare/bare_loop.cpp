// What Qt does by itself: as few managers as can carry the requests, and nothing done with the
// responses. It links none of RateScope. Usage: bench_bare_loop URL http1|http2 CALLS IN_FLIGHT

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QNetworkAccessManager>
#include <QNetworkReply>

#include <cstdio>

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const auto arguments = QCoreApplication::arguments();
    const bool http2 = arguments.value(2) == "http2";
    const int calls = arguments.value(3).toInt();
    const auto inFlight = arguments.value(4).toUInt();

    QNetworkRequest request{QUrl(arguments.value(1))};
    request.setAttribute(QNetworkRequest::Http2AllowedAttribute, http2);
    if (http2) {
        auto tls = QSslConfiguration::defaultConfiguration();
        tls.setPeerVerifyMode(QSslSocket::VerifyNone);
        request.setSslConfiguration(tls);
    }
    constexpr unsigned connectionsPerManager = 6;
    std::vector<QNetworkAccessManager> managers(http2 ? 1 : inFlight / connectionsPerManager);
    int started = 0;
    int finished = 0;
    QElapsedTimer timer;
    timer.start();
    for (auto& manager : managers) {
        QObject::connect(&manager, &QNetworkAccessManager::finished, [&](QNetworkReply* reply) {
            reply->deleteLater();
            if (++finished == calls)
                QCoreApplication::quit();
            else if (started++ < calls)
                manager.get(request);
        });
        for (std::size_t slot = 0; slot < inFlight / managers.size(); ++slot, ++started)
            manager.get(request);
    }
    QCoreApplication::exec();
    std::printf("{\"elapsed_s\": %f}\n", static_cast<double>(timer.nsecsElapsed()) / 1e9);
}
