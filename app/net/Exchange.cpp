#include "app/net/Exchange.h"

#include "app/net/UploadOnce.h"

#include <QNetworkAccessManager>
#include <QNetworkReply>

namespace ratescope {
namespace {

/// The guard against a second sending needs a Content-Length, which a plain GET must not have.
bool isGuarded(const WireRequest& request)
{
    return (request.body && !request.body->empty()) ||
           (request.method != "GET" && request.method != "HEAD");
}

Fault faultBeforeResponse(QNetworkReply::NetworkError error)
{
    switch (error) {
    case QNetworkReply::HostNotFoundError: return Fault::NameNotFound;
    case QNetworkReply::ConnectionRefusedError: return Fault::Refused;
    case QNetworkReply::SslHandshakeFailedError: return Fault::Handshake;
    case QNetworkReply::TimeoutError: return Fault::Timeout;
    case QNetworkReply::NoError:
    case QNetworkReply::ProtocolFailure: return Fault::Unreadable;
    default: break;
    }
    return error >= QNetworkReply::ProxyConnectionRefusedError &&
                   error <= QNetworkReply::UnknownProxyError
               ? Fault::Proxy
               : Fault::Dropped;
}

/// Qt reports an error status as an error too; only what befell the body is a fault.
Fault faultAfterStatus(QNetworkReply::NetworkError error, int status)
{
    if (error == QNetworkReply::NoError || error == QNetworkReply::ContentReSendError)
        return Fault::None;
    if (error < QNetworkReply::ProxyConnectionRefusedError)
        return Fault::CutShort;
    return status >= 400 ? Fault::None : Fault::Unreadable;
}

} // namespace

std::uint32_t mostForcedCopies(const WireRequest& request)
{
    return isGuarded(request) || request.url.starts_with("https:") ? 0 : 3;
}

Exchange::Exchange(QNetworkAccessManager& manager, const NetworkSetup& setup,
                   const WireRequest& request, const QNetworkRequest& prepared, Duration timeout,
                   Transport::Handler handler)
    : QObject(&manager), handler_(std::move(handler)), bodyKept_(setup.bodyKept)
{
    result_.sent = Stopwatch::Machine::now();
    guarded_ = isGuarded(request);
    if (guarded_) {
        auto* upload = new UploadOnce(request.body);
        reply_ =
            manager.sendCustomRequest(prepared, QByteArray::fromStdString(request.method), upload);
        upload->setParent(reply_);
    } else {
        reply_ = request.method == "GET" ? manager.get(prepared) : manager.head(prepared);
    }
    reply_->setParent(this);

    connect(reply_, &QNetworkReply::requestSent, this, &Exchange::handleRequestSent);
    connect(reply_, &QNetworkReply::readyRead, this, &Exchange::drain);
    connect(reply_, &QNetworkReply::finished, this, &Exchange::finish);
    if (request.url.starts_with("https:")) {
        connect(reply_, &QNetworkReply::socketStartedConnecting, this,
                [this, http1 = setup.protocol == Protocol::Http1] {
                    awaitingHandshake_ = http1 && !requestSent_;
                });
        connect(reply_, &QNetworkReply::encrypted, this, &Exchange::handleEncrypted);
        connect(reply_, &QNetworkReply::sslErrors, this, [this](const QList<QSslError>& errors) {
            result_.fault = Fault::Certificate;
            result_.problem = errors.value(0).errorString().toStdString();
        });
    }
    // Qt's own timeout measures only silence, which a dripping body never has.
    timeout_.start(static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(timeout).count()) +
                       1,
                   Qt::PreciseTimer, this);
}

void Exchange::abort(Fault fault)
{
    if (done_)
        return;
    drain();
    abortedFor_ = fault;
    reply_->abort();
    finish();
}

void Exchange::timerEvent(QTimerEvent* /*event*/)
{
    abort(Fault::Timeout);
}

void Exchange::handleEncrypted()
{
    // Qt's sending thread waits for this signal, so here a second sending can still be stopped.
    if (requestSent_)
        return abort(Fault::Dropped);
    awaitingHandshake_ = false;
    result_.sent = Stopwatch::Machine::now();
    if (onNegotiated)
        onNegotiated(reply_->sslConfiguration().nextNegotiatedProtocol() ==
                             QSslConfiguration::ALPNProtocolHTTP2
                         ? Protocol::Http2
                         : Protocol::Http1);
}

void Exchange::handleRequestSent()
{
    awaitingHandshake_ = false;
    if (!std::exchange(requestSent_, true) || guarded_ || done_)
        return;
    const auto now = Stopwatch::Machine::now();
    handler_({.sent = std::exchange(result_.sent, now),
              .ended = now,
              .fault = Fault::Dropped,
              .delivery = Delivery::Unknown,
              .copyFollows = true});
}

void Exchange::drain()
{
    // Bounded, so that a body without end cannot keep the timeout from firing.
    const auto until = Stopwatch::Machine::now() + 20ms;
    while (reply_->isOpen() && reply_->bytesAvailable() > 0 && Stopwatch::Machine::now() < until) {
        const auto chunk = reply_->read(std::min<qint64>(reply_->bytesAvailable(), 1 << 20));
        if (chunk.isEmpty())
            break;
        result_.body.append(chunk.constData(), std::min(static_cast<std::size_t>(chunk.size()),
                                                        bodyKept_ - result_.body.size()));
        result_.bodySize += static_cast<std::uint64_t>(chunk.size());
    }
}

void Exchange::finish()
{
    if (std::exchange(done_, true))
        return;
    result_.ended = Stopwatch::Machine::now();
    timeout_.stop();
    drain();
    for (const auto& [name, value] : reply_->rawHeaderPairs())
        result_.headers.push_back({name.toStdString(), printable(value.toStdString())});
    if (reply_->attribute(QNetworkRequest::Http2WasUsedAttribute).toBool())
        result_.protocol = Protocol::Http2;
    classify();
    deleteLater();
    handler_(std::move(result_));
}

void Exchange::classify()
{
    const int status = reply_->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    if (status >= 200 && status <= 999) {
        result_.status = static_cast<std::uint16_t>(status);
        result_.fault = abortedFor_.value_or(faultAfterStatus(reply_->error(), status));
        // Qt can miss a cut when the close comes right behind the last bytes.
        const auto promised = reply_->header(QNetworkRequest::ContentLengthHeader).toULongLong();
        if (reply_->error() == QNetworkReply::NoError && result_.fault == Fault::None &&
            result_.bodySize > 0 && result_.bodySize < promised &&
            !reply_->hasRawHeader("content-encoding"))
            result_.fault = Fault::CutShort;
        return;
    }

    result_.delivery = Delivery::Unknown;
    if (status != 0) {
        result_.fault = Fault::Unreadable;
        result_.problem =
            "this Qt took status " + std::to_string(status) + " for the final one; HTTP/2 reads on";
        return;
    }
    if (result_.fault != Fault::Certificate)
        result_.fault = abortedFor_.value_or(faultBeforeResponse(reply_->error()));
    if (result_.fault == Fault::Handshake || result_.fault == Fault::Proxy ||
        reply_->error() == QNetworkReply::UnknownNetworkError)
        result_.problem = reply_->errorString().toStdString();
    if (result_.problem.find("unreachable") != std::string::npos && !requestSent_)
        result_.fault = Fault::Unreachable;

    // For plain HTTP, Qt speaks of the proxy as if it were the host.
    const bool proxied = reply_->manager()->proxy().type() == QNetworkProxy::HttpProxy;
    if (proxied && result_.fault >= Fault::NameNotFound && result_.fault <= Fault::Unreachable)
        result_.fault = Fault::Proxy;

    const bool neverConnected = result_.fault >= Fault::NameNotFound &&
                                result_.fault <= Fault::Proxy &&
                                reply_->error() != QNetworkReply::ProxyConnectionClosedError;
    if (!requestSent_ && (neverConnected || awaitingHandshake_))
        result_.delivery = Delivery::Unsent;
}

} // namespace ratescope
