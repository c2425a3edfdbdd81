#pragma once

#include "app/http/MessageReader.h"
#include "app/http/Visit.h"
#include "app/net/BodyReader.h"
#include "app/net/Transport.h"
#include "app/watch/Upstream.h"

namespace ratescope {

/// Sends one request to the target, once, and passes the response to the client as it comes.
class Relay final : public QObject {
public:
    /// What the added limits and faults do to the response.
    struct Additions {
        /// Only those that the response lacks.
        Headers headers;
        bool losesResponse = false;
    };

    /// `onEnd` is called once, never from within the constructor, and this then deletes itself.
    /// A client that has no whole response by then is still to be answered.
    Relay(Upstream& upstream, std::shared_ptr<Visit> visit, Additions additions,
          Transport::Handler onEnd);

    bool hasResponse() const { return result_.status != 0; }
    void end(Fault fault, std::string problem = {});

private:
    void send();
    void read();
    void passHead(const MessageHead& head);
    void passPiece(const QByteArray& piece);
    void handleClose();

    Upstream& upstream_;
    QTcpSocket& socket_;
    std::shared_ptr<Visit> visit_;
    Additions additions_;
    Transport::Handler onEnd_;

    QByteArray input_;
    std::unique_ptr<MessageReader> reader_;
    BodyReader body_;
    WireResult result_;
    bool isClosed_ = false;
};

} // namespace ratescope
