#pragma once

#include "app/http/Visit.h"
#include "app/platform/Clocks.h"
#include "app/platform/Platform.h"

#include <QTcpServer>

#include <map>

namespace ratescope {

/// An HTTP/1.1 server on 127.0.0.1 whose answers are its owner's. It lives on the thread that made
/// it, which needs an event loop.
class LoopbackServer final : public QTcpServer {
public:
    /// Called with each whole request. It may answer at once, or keep the visit and answer later.
    using Handler = std::function<void(const std::shared_ptr<Visit>&)>;

    /// Of one request, and of all that are being read or answered.
    static constexpr std::uint64_t largestBody = 256 << 20;
    static constexpr std::uint64_t mostBytesHeld = 1 << 30;

    /// Port 0 takes any free one. Throws SystemError if it cannot listen.
    LoopbackServer(std::uint16_t port, Handler handler);

    /// "http://127.0.0.1:PORT"
    const std::string& url() const { return url_; }
    /// False for a request that was meant for another host, as one is that a web page sends under
    /// a name that it has pointed here.
    bool isAddressee(const MessageHead& request) const;
    /// Runs `work` then, never earlier, unless the server has gone. With no delay it runs at once.
    void after(Duration delay, std::function<void()> work);
    /// Stops listening, and closes each connection behind what has been written to it.
    void shutDown();

    /// For a request that is too large or unreadable, which the server has refused by itself.
    std::function<void(const MessageHead&, std::uint64_t connection, const std::string& problem)>
        onRefusal;
    std::function<void(std::uint64_t connection)> onClose;

protected:
    void incomingConnection(qintptr descriptor) override;

private:
    friend class ServerConnection;

    void runDueWork();

    Handler handler_;
    std::string url_;
    std::uint64_t connections_ = 0;
    std::uint64_t bytesHeld_ = 0;
    std::multimap<Stopwatch::Machine::time_point, std::function<void()>> agenda_;
    PreciseTimer timer_{[this] { runDueWork(); }};
};

} // namespace ratescope
