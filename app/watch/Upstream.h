#pragma once

#include "app/net/NetworkSetup.h"
#include "app/platform/Clocks.h"

#include <QTcpSocket>
#include <QUrl>

#include <deque>

namespace ratescope {

/// The connections to a watch's one target. No request can name another.
class Upstream final : public QObject {
public:
    Upstream(QUrl origin, NetworkSetup network);

    /// For the Host header.
    const std::string& authority() const { return authority_; }
    const NetworkSetup& network() const { return network_; }

    /// One that is ready for a request, or else a new one for open().
    QTcpSocket& take();
    void open(QTcpSocket& socket) const;
    void giveBack(QTcpSocket& socket, bool isReusable);
    void closeStale();

private:
    struct Idle {
        QTcpSocket* socket;
        Stopwatch::Machine::time_point since;
    };

    QUrl origin_;
    NetworkSetup network_;
    std::string authority_;
    /// The latest is last.
    std::deque<Idle> idle_;
};

} // namespace ratescope
