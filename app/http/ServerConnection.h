#pragma once

#include "app/http/MessageReader.h"
#include "app/http/Visit.h"

#include <QTcpSocket>

#include <optional>

namespace ratescope {

class LoopbackServer;

/// How much of a body waits in a socket's buffer before its sender is held back.
inline constexpr qint64 socketBacklog = 256 << 10;

/// One client's connection to a LoopbackServer. It serves one request at a time, and deletes itself
/// when it has closed.
class ServerConnection final : public QTcpSocket {
public:
    ServerConnection(LoopbackServer& server, qintptr descriptor, std::uint64_t number);
    ~ServerConnection() override;

    bool isBackedUp() const { return bytesToWrite() > socketBacklog; }
    void endVisit(bool staysOpen);

private:
    void readRequests();
    /// Whether it may be read on.
    bool admit(const Message& request);
    void refuse(std::uint16_t status, const std::string& problem);
    void beginVisit(Message request);
    void handleClose();
    void hold(std::uint64_t bytes);

    LoopbackServer& server_;
    std::uint64_t number_;
    QByteArray input_;
    std::optional<MessageReader> reader_;
    std::shared_ptr<Visit> visit_;
    /// Of the body that is being read or answered.
    std::uint64_t held_ = 0;
    bool isEnding_ = false;
};

} // namespace ratescope
