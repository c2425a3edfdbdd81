#pragma once

#include "app/http/Message.h"

#include <functional>

namespace ratescope {

class ServerConnection;

/// One request to a LoopbackServer, and the way to answer it. Once the answer is whole or the
/// client has gone, answering does nothing.
class Visit {
public:
    const Message& request() const { return request_; }
    /// Counts the server's connections from 1.
    std::uint64_t connectionNumber() const { return connectionNumber_; }
    /// Whether the client is still waiting for the answer, or the rest of it.
    bool isOpen() const { return connection_ != nullptr; }

    void respond(const Message& response);
    /// Closes the connection behind what has been written, if anything.
    void drop();

    // A response piece by piece. Interim heads, such as 103, may come before the final one.
    void sendHead(MessageHead head);
    void sendPiece(const QByteArray& piece);
    void finish(const Headers& trailers = {});
    /// The client has much left to read. Wait for `onRoom`.
    bool isBackedUp() const;

    /// Neither is called from within this object's functions.
    std::function<void()> onRoom;
    std::function<void()> onGone;

private:
    friend class ServerConnection;

    /// Lets go of the callbacks, which may hold this object.
    ServerConnection* leaveConnection();

    Message request_;
    std::uint64_t connectionNumber_ = 0;
    ServerConnection* connection_ = nullptr;
    Framing framing_ = Framing::Length;
};

} // namespace ratescope
