#include "app/http/Visit.h"

#include "app/http/ServerConnection.h"
#include "core/base/Text.h"

namespace ratescope {

void Visit::respond(const Message& response)
{
    sendHead(response.head);
    sendPiece(response.body);
    finish(response.trailers);
}

void Visit::drop()
{
    if (isOpen())
        leaveConnection()->endVisit(false);
}

void Visit::sendHead(MessageHead head)
{
    const auto& asked = request_.head;
    if (!isOpen() || (head.status < 200 && asked.isHttp10))
        return;
    if (head.framing == Framing::Chunks && asked.isHttp10) {
        head.framing = Framing::Close;
        std::erase_if(head.headers, [](const Header& header) {
            return equalsIgnoringCase(header.name, "Transfer-Encoding");
        });
    }
    framing_ = head.framing;
    if (head.status >= 200 && (!asked.keepsAlive || framing_ == Framing::Close))
        setHeader(head.headers, "Connection", "close");
    else if (asked.isHttp10)
        setHeader(head.headers, "Connection", "keep-alive");
    connection_->write(bytesOfHead(head));
}

void Visit::sendPiece(const QByteArray& piece)
{
    if (isOpen() && request_.head.method != "HEAD")
        connection_->write(framing_ == Framing::Chunks ? bytesOfChunk(piece) : piece);
}

void Visit::finish(const Headers& trailers)
{
    if (!isOpen())
        return;
    if (framing_ == Framing::Chunks)
        connection_->write(bytesOfLastChunk(trailers));
    leaveConnection()->endVisit(request_.head.keepsAlive && framing_ != Framing::Close);
}

bool Visit::isBackedUp() const
{
    return isOpen() && connection_->isBackedUp();
}

ServerConnection* Visit::leaveConnection()
{
    onRoom = onGone = nullptr;
    return std::exchange(connection_, nullptr);
}

} // namespace ratescope
