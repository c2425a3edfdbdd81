#include "app/watch/Relay.h"

#include "core/base/Text.h"

#include <QSslSocket>

#include <fmt/format.h>

namespace ratescope {
namespace {

using ReadState = MessageReader::State;

std::unique_ptr<MessageReader> readerOfAnswerTo(const MessageHead& request)
{
    using Kind = MessageReader::Kind;
    return std::make_unique<MessageReader>(request.method == "HEAD" ? Kind::ResponseToHead
                                                                    : Kind::Response);
}

Fault faultOfConnecting(const QTcpSocket& socket)
{
    const auto* secure = qobject_cast<const QSslSocket*>(&socket);
    if (secure && !secure->sslHandshakeErrors().isEmpty())
        return Fault::Certificate;
    const auto error = socket.error();
    if (error == QAbstractSocket::ProxyAuthenticationRequiredError ||
        (error >= QAbstractSocket::ProxyConnectionRefusedError &&
         error <= QAbstractSocket::ProxyProtocolError))
        return Fault::Proxy;
    switch (error) {
    case QAbstractSocket::HostNotFoundError: return Fault::NameNotFound;
    case QAbstractSocket::ConnectionRefusedError: return Fault::Refused;
    case QAbstractSocket::SocketTimeoutError: return Fault::Timeout;
    case QAbstractSocket::RemoteHostClosedError:
    case QAbstractSocket::SslHandshakeFailedError: return Fault::Handshake;
    default: return Fault::Unreachable;
    }
}

} // namespace

Relay::Relay(Upstream& upstream, std::shared_ptr<Visit> visit, Additions additions,
             Transport::Handler onEnd)
    : QObject(&upstream), upstream_(upstream), socket_(upstream.take()), visit_(std::move(visit)),
      additions_(std::move(additions)), onEnd_(std::move(onEnd)),
      reader_(readerOfAnswerTo(visit_->request().head)),
      body_(upstream.network().bodyKept), result_{.sent = Stopwatch::Machine::now(),
                                                  .delivery = Delivery::Unsent}
{
    visit_->onRoom = [this] { read(); };
    connect(&socket_, &QIODevice::readyRead, this, &Relay::read);
    // Queued, so that Qt has first handed over all that came before the end.
    connect(&socket_, &QAbstractSocket::errorOccurred, this, &Relay::handleClose,
            Qt::QueuedConnection);
    if (socket_.state() == QAbstractSocket::ConnectedState) {
        send();
        return;
    }
    if (auto* secure = qobject_cast<QSslSocket*>(&socket_))
        connect(secure, &QSslSocket::encrypted, this, &Relay::send);
    else
        connect(&socket_, &QAbstractSocket::connected, this, &Relay::send);
    connect(&socket_, &QAbstractSocket::connected, this,
            [this] { socket_.setSocketOption(QAbstractSocket::LowDelayOption, 1); });
    upstream_.open(socket_);
}

void Relay::send()
{
    const auto& [asked, body, trailers] = visit_->request();
    MessageHead head{.method = asked.method, .target = asked.target};
    head.headers = endToEndHeaders(asked);
    // The client was told to go on, and its body is here.
    std::erase_if(head.headers, [](const Header& header) {
        return equalsIgnoringCase(header.name, "Host") || equalsIgnoringCase(header.name, "Expect");
    });
    head.headers.insert(head.headers.begin(), {"Host", upstream_.authority()});

    result_.sent = Stopwatch::Machine::now();
    result_.delivery = Delivery::Unknown;
    socket_.write(bytesOfHead(head));
    if (asked.framing == Framing::Chunks) {
        socket_.write(bytesOfChunk(body));
        socket_.write(bytesOfLastChunk(trailers));
    } else {
        socket_.write(body);
    }
}

void Relay::read()
{
    if (!onEnd_ || (visit_->isBackedUp() && !isClosed_))
        return;
    if (socket_.isOpen())
        input_ += socket_.readAll();
    while (!hasResponse()) {
        reader_->read(input_);
        if (reader_->state() == ReadState::InHead)
            return;
        if (reader_->state() == ReadState::Unreadable)
            return end(Fault::Unreadable, reader_->problem());
        const auto& head = reader_->message().head;
        if (head.status >= 200 && additions_.losesResponse)
            return end(Fault::Dropped,
                       fmt::format("The target answered {}, and an added fault lost that answer.",
                                   head.status));
        passHead(head);
        if (!hasResponse())
            reader_ = readerOfAnswerTo(visit_->request().head);
    }
    reader_->read(input_);
    if (isClosed_)
        reader_->handleClose();
    passPiece(std::exchange(reader_->message().body, {}));
    if (reader_->state() == ReadState::Unreadable)
        return end(Fault::Unreadable, reader_->problem());
    if (reader_->state() == ReadState::Whole) {
        visit_->finish(reader_->message().trailers);
        end(Fault::None);
    }
}

void Relay::passHead(const MessageHead& head)
{
    auto passed = head;
    passed.headers = endToEndHeaders(head);
    if (head.status >= 200) {
        for (auto& header : additions_.headers) {
            if (!findHeader(head.headers, header.name))
                passed.headers.push_back(std::move(header));
        }
        result_.status = head.status;
        result_.delivery = Delivery::Answered;
        result_.headers = passed.headers;
        body_.setCoding(std::string(head.valueOf("Content-Encoding")));
    }
    if (head.status > 101)
        visit_->sendHead(std::move(passed));
}

void Relay::passPiece(const QByteArray& piece)
{
    visit_->sendPiece(piece);
    // Only the start is read for signals, so the rest need not be decompressed.
    if (body_.size() <= upstream_.network().bodyKept)
        body_.add({piece.constData(), static_cast<std::size_t>(piece.size())});
    result_.bodySize += static_cast<std::uint64_t>(piece.size());
}

void Relay::handleClose()
{
    isClosed_ = true;
    if (onEnd_ && result_.delivery == Delivery::Unsent)
        return end(faultOfConnecting(socket_), socket_.errorString().toStdString());
    read();
    end(hasResponse() ? Fault::CutShort : Fault::Dropped);
}

void Relay::end(Fault fault, std::string problem)
{
    const auto onEnd = std::exchange(onEnd_, nullptr);
    if (!onEnd)
        return;
    visit_->onRoom = nullptr;
    socket_.disconnect(this);
    upstream_.giveBack(socket_, fault == Fault::None && !isClosed_ &&
                                    reader_->message().head.keepsAlive && input_.isEmpty() &&
                                    socket_.bytesToWrite() == 0);
    result_.ended = Stopwatch::Machine::now();
    result_.fault = fault;
    result_.problem = std::move(problem);
    result_.body = body_.takeStart();
    result_.bodySize = std::max(result_.bodySize, body_.size());
    onEnd(result_);
    deleteLater();
}

} // namespace ratescope
