// How far requests arrive from an even schedule, by the receiving kernel's timestamps.

#include "tests/bench/app/Measuring.h"
#include "tests/bench/app/Peers.h"
#include "tests/support/world/Sandbox.h"
#include "tests/support/world/WindowDriver.h"

#include <QApplication>

#include <fmt/format.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>
#include <thread>

using namespace ratescope;
using namespace ratescope::test;

namespace {

constexpr int seconds = 6;

class StampingServer {
public:
    StampingServer()
    {
        const int on = 1;
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        const int listener = socket(AF_INET, SOCK_STREAM, 0);
        setsockopt(listener, SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof on);
        if (bind(listener, generic, size) != 0 || listen(listener, 512) != 0 ||
            getsockname(listener, generic, &size) != 0)
            qFatal("cannot listen");
        url = QString("http://127.0.0.1:%1/").arg(ntohs(address.sin_port));
        sockets_.push_back({listener, POLLIN});
        thread_ = std::jthread([this](const std::stop_token& stop) {
            while (!stop.stop_requested())
                serve();
        });
    }

    /// Ends the server. In seconds.
    std::vector<double> arrivals()
    {
        thread_ = {};
        for (const auto& entry : sockets_)
            close(entry.fd);
        std::ranges::sort(arrivals_);
        return arrivals_;
    }

    QString url;

private:
    void serve()
    {
        poll(sockets_.data(), sockets_.size(), 50);
        std::erase_if(sockets_, [this](const pollfd& entry) {
            return entry.fd != sockets_[0].fd && entry.revents != 0 && !answer(entry.fd);
        });
        if (sockets_[0].revents != 0)
            sockets_.push_back({accept(sockets_[0].fd, nullptr, nullptr), POLLIN});
    }

    bool answer(int connection)
    {
        std::array<char, 4096> bytes{};
        alignas(cmsghdr) std::array<char, 256> control{};
        iovec part{bytes.data(), bytes.size()};
        msghdr message{.msg_iov = &part,
                       .msg_iovlen = 1,
                       .msg_control = control.data(),
                       .msg_controllen = control.size()};
        if (recvmsg(connection, &message, 0) <= 0) {
            close(connection);
            return false;
        }
        if (auto* header = CMSG_FIRSTHDR(&message)) {
            timespec stamp{};
            std::memcpy(&stamp, CMSG_DATA(header), sizeof stamp);
            origin_ = origin_.value_or(stamp.tv_sec);
            arrivals_.push_back(static_cast<double>(stamp.tv_sec - *origin_) +
                                static_cast<double>(stamp.tv_nsec) / 1e9);
        }
        constexpr std::string_view response = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n";
        return send(connection, response.data(), response.size(), MSG_NOSIGNAL) > 0;
    }

    std::vector<pollfd> sockets_;
    std::vector<double> arrivals_;
    std::optional<time_t> origin_;
    std::jthread thread_;
};

/// In milliseconds. Each second of arrivals is measured against the even schedule that fits it
/// best, so a sender is not blamed for ever after for one stall or one dropped request.
double errorP99(const std::vector<double>& arrivals, int rate)
{
    std::vector<double> errors;
    const auto perSecond = static_cast<std::size_t>(rate);
    for (auto first = perSecond; first + perSecond <= arrivals.size(); first += perSecond) {
        std::vector<double> offsets;
        for (std::size_t index = 0; index < perSecond; ++index)
            offsets.push_back(arrivals[first + index] - static_cast<double>(index) / rate);
        const double usual = percentileOf(offsets, 0.5);
        for (const double offset : offsets)
            errors.push_back(std::abs(offset - usual) * 1000);
    }
    return percentileOf(errors, 0.99);
}

/// The best of three runs, since whatever else the machine does can only add to the error.
template <class Send>
double measure(int rate, Send send)
{
    std::vector<double> results;
    for (int run = 0; run < 3; ++run) {
        StampingServer server;
        send(server.url);
        results.push_back(errorP99(server.arrivals(), rate));
    }
    return std::ranges::min(results);
}

} // namespace

int main(int argc, char** argv)
{
    const Sandbox sandbox;
    const QApplication application(argc, argv);
    fmt::print("| Rate | Command line | Window | k6 | Sent early |\n|---|---|---|---|---|\n");
    for (const int rate : {70, 700}) {
        const auto calls = QString::number(rate * seconds);
        const auto perSecond = QString("%1/s").arg(rate);
        int early = 0;
        const double headless = measure(rate, [&](const QString& url) {
            const auto path = QDir::home().filePath("attempts.jsonl");
            runRateScope({"run", url, "--calls", calls, "--rate", perSecond, "--attempts", path});
            for (const auto& attempt : jsonLinesOf(path))
                early +=
                    attempt["sent_s"].toDouble() + 1e-6 < (attempt["call"].toDouble() - 1) / rate
                        ? 1
                        : 0;
        });
        const double windowed = measure(rate, [&](const QString& url) {
            WindowDriver window;
            window.type("url", url);
            window.type("traffic.calls", calls);
            window.type("traffic.rate", perSecond);
            std::ignore = window.runToEnd();
        });
        const double k6 = !hasK6() ? NAN : measure(rate, [&](const QString& url) {
            auto command = k6Command(url, QString("executor: 'constant-arrival-rate', rate: %1, "
                                                  "duration: '%2s', preAllocatedVUs: 50")
                                              .arg(rate)
                                              .arg(seconds));
            runProgram(command.first(), command.mid(1));
        });
        fmt::print("| {}/s | {:.3f} ms | {:.3f} ms | {:.3f} ms | {} |\n", rate, headless, windowed,
                   k6, early);
    }
}
