#include "app/http/ServerConnection.h"

#include "app/http/LoopbackServer.h"
#include "core/base/Text.h"

#include <QTimer>

#include <fmt/format.h>

namespace ratescope {
namespace {

/// To close on a client that is still sending would reset it before it had read its refusal.
constexpr auto lingerAfterRefusal = 10s;

} // namespace

ServerConnection::ServerConnection(LoopbackServer& server, qintptr descriptor, std::uint64_t number)
    : QTcpSocket(&server), server_(server), number_(number)
{
    setSocketDescriptor(descriptor);
    setSocketOption(LowDelayOption, 1);
    setReadBufferSize(socketBacklog);
    connect(this, &QIODevice::readyRead, this, &ServerConnection::readRequests);
    connect(this, &QIODevice::bytesWritten, this, [this] {
        if (!visit_)
            readRequests();
        else if (const auto onRoom = visit_->onRoom; onRoom && !isBackedUp())
            onRoom();
    });
    connect(this, &QAbstractSocket::disconnected, this, &ServerConnection::handleClose);
}

ServerConnection::~ServerConnection()
{
    disconnect();
    if (visit_)
        visit_->leaveConnection();
}

void ServerConnection::readRequests()
{
    using State = MessageReader::State;
    if (isEnding_) {
        skip(bytesAvailable());
        return;
    }
    if (visit_ || isBackedUp() || state() != ConnectedState)
        return;
    // Requests that are sent ahead of their turn wait in the socket, and do not pile up here.
    if (reader_ || input_.size() < socketBacklog)
        input_ += readAll();
    if (input_.isEmpty())
        return;
    auto& reader = reader_ ? *reader_ : reader_.emplace(MessageReader::Kind::Request);
    if (reader.state() == State::InHead) {
        reader.read(input_);
        if (!admit(reader.message()))
            return;
        if (reader.state() == State::InBody &&
            equalsIgnoringCase(reader.message().head.valueOf("Expect"), "100-continue"))
            write(bytesOfHead({.status = 100, .phrase = "Continue"}));
    }
    if (reader.state() == State::InBody)
        reader.read(input_);
    if (reader.state() == State::Unreadable)
        refuse(400, "this is no readable HTTP/1.1 request: " + reader.problem());
    else if (admit(reader.message()) && reader.state() == State::Whole)
        beginVisit(std::move(reader.message()));
    else if (bytesAvailable() > 0)
        readRequests();
}

bool ServerConnection::admit(const Message& request)
{
    hold(static_cast<std::uint64_t>(request.body.size()));
    if (std::max(held_, request.head.length) > LoopbackServer::largestBody)
        refuse(413, fmt::format("a request's body may have at most {} MB",
                                LoopbackServer::largestBody >> 20));
    else if (held_ > 0 && server_.bytesHeld_ > LoopbackServer::mostBytesHeld)
        refuse(503, fmt::format("the requests that are under way hold {} MB already",
                                LoopbackServer::mostBytesHeld >> 20));
    return !isEnding_;
}

void ServerConnection::refuse(std::uint16_t status, const std::string& problem)
{
    auto response = makeComplaint(status, problem);
    setHeader(response.head.headers, "Connection", "close");
    write(bytesOfHead(response.head) + response.body);
    isEnding_ = true;
    QTimer::singleShot(lingerAfterRefusal, this, &QAbstractSocket::abort);
    if (server_.onRefusal && reader_ && !reader_->message().head.method.empty())
        server_.onRefusal(reader_->message().head, number_, problem);
    reader_.reset();
    hold(0);
}

void ServerConnection::beginVisit(Message request)
{
    reader_.reset();
    // The handler may end the visit, and with it the member.
    const auto visit = visit_ = std::make_shared<Visit>();
    visit->request_ = std::move(request);
    visit->connectionNumber_ = number_;
    visit->connection_ = this;
    server_.handler_(visit);
}

void ServerConnection::endVisit(bool staysOpen)
{
    hold(0);
    visit_.reset();
    isEnding_ = !staysOpen;
    // A next request that is here already is read once this answer has been written.
    if (isEnding_)
        QMetaObject::invokeMethod(
            this, [this] { disconnectFromHost(); }, Qt::QueuedConnection);
}

void ServerConnection::handleClose()
{
    hold(0);
    deleteLater();
    if (const auto visit = std::exchange(visit_, nullptr)) {
        const auto onGone = visit->onGone;
        visit->leaveConnection();
        if (onGone)
            onGone();
    }
    if (server_.onClose)
        server_.onClose(number_);
}

void ServerConnection::hold(std::uint64_t bytes)
{
    server_.bytesHeld_ += bytes - std::exchange(held_, bytes);
}

} // namespace ratescope
