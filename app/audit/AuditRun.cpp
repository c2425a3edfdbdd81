#include "app/audit/AuditRun.h"

#include "app/http/LoopbackServer.h"
#include "core/audit/Auditor.h"

#include <QEventLoop>
#include <QTimer>

#include <deque>

namespace ratescope {
namespace {

constexpr auto betweenPolls = 20ms;
constexpr qsizetype outputKept = 2 << 10;

std::string printableLines(const QByteArray& output)
{
    std::string text;
    for (const auto& line : output.trimmed().split('\n'))
        text += (text.empty() ? "" : "\n") + printable(line.toStdString());
    return text;
}

class AuditDriver {
public:
    AuditDriver(UserCommand::Setup command, Duration timeLimit)
        : command_(std::move(command)), auditor_(timeLimit)
    {
    }

    std::optional<AuditOutcome> run(const TrialWatcher& watcher)
    {
        QEventLoop loop;
        QTimer timer;
        QObject::connect(&timer, &QTimer::timeout, &loop, [&] {
            if (!stopped_ && !watcher(auditor_.trials(), clock_.now().time_since_epoch()))
                stop();
            poll();
            if (auditor_.finished(clock_.now()))
                loop.quit();
        });
        timer.start(betweenPolls);
        wakePromptly();
        loop.exec();
        if (failure_)
            std::rethrow_exception(failure_);
        if (stopped_)
            return std::nullopt;
        return AuditOutcome{judge(auditor_.trials()), clock_.now().time_since_epoch(),
                            printableLines(outputWithoutRequest_)};
    }

private:
    /// A server lasts as long as the audit, so that no later trial gets its port.
    struct Station {
        std::unique_ptr<LoopbackServer> server;
        QByteArray output;
        std::optional<UserCommand> program;
    };

    void stop()
    {
        stopped_ = true;
        auditor_.handleStop();
    }

    void poll()
    {
        // One at a time, since no request is timed while a program is being started.
        if (const auto index = auditor_.pollStart(clock_.now())) {
            try {
                start(*index);
            } catch (const std::exception&) {
                failure_ = std::current_exception();
                auditor_.handleExit(*index, EXIT_FAILURE);
                stop();
            }
        }
        while (const auto index = auditor_.pollStop(clock_.now())) {
            if (auto& program = stations_[*index].program)
                program->end();
        }
    }

    void start(std::size_t index)
    {
        auto& station = stations_.emplace_back();
        station.server =
            std::make_unique<LoopbackServer>(0, [this, index, &station](const auto& visit) {
                if (station.server->isAddressee(visit->request().head))
                    answer(index, *visit);
                else
                    visit->respond(makeComplaint(403, "this address is a base URL, and no proxy"));
            });
        auto setup = command_;
        setup.onOutput = [&station](const QByteArray& bytes) {
            station.output = (station.output + bytes).right(outputKept);
        };
        station.program.emplace(setup, station.server->url(),
                                [this, index, &station](int exitCode) {
                                    auditor_.handleExit(index, exitCode);
                                    if (auditor_.trials()[index].arrivals.empty())
                                        outputWithoutRequest_ = station.output;
                                });
    }

    void answer(std::size_t index, Visit& visit)
    {
        const auto& [head, body, trailers] = visit.request();
        const auto scripted = auditor_.handleRequest(
            index,
            {head.method, head.target, head.headers,
             std::string_view(body.constData(), static_cast<std::size_t>(body.size()))},
            clock_.now(), wallNow());
        if (scripted.status != 0) {
            const auto response = makeResponse(scripted.status, scripted.headers,
                                               QByteArray::fromStdString(scripted.body));
            visit.sendHead(response.head);
            visit.sendPiece(response.body);
        }
        visit.drop();
    }

    UserCommand::Setup command_;
    Auditor auditor_;
    Stopwatch clock_;
    QByteArray outputWithoutRequest_;
    bool stopped_ = false;
    std::exception_ptr failure_;
    /// One for each trial.
    std::deque<Station> stations_;
};

} // namespace

std::optional<AuditOutcome> runAudit(const UserCommand::Setup& command, Duration timeLimit,
                                     const TrialWatcher& watcher)
{
    return AuditDriver(command, timeLimit).run(watcher);
}

} // namespace ratescope
