#include "app/cli/RunOutput.h"

#include "app/cli/InputFiles.h"
#include "app/cli/RunReport.h"
#include "app/platform/Platform.h"
#include "app/storage/Destination.h"
#include "app/storage/Files.h"
#include "core/attempts/Wording.h"
#include "core/base/Units.h"
#include "core/export/AttemptJson.h"
#include "core/results/CheckResults.h"

#include <QFileInfo>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace ratescope {
namespace {

constexpr int progressIntervalMs = 100;
constexpr std::size_t bodyLogged = 300;

void checkOutputPaths(const OutputOptions& options, const QStringList& inputs)
{
    std::map<QString, std::string> flagsByFile;
    const auto check = [&](const std::string& flag, const std::string& given, FileKind kind) {
        const auto path = QString::fromStdString(given);
        if (path.isEmpty())
            return;
        inField(flag, [&] { checkDestination(path, kind, inputs); });
        if (path == "-" || isPipeOrDevice(path))
            return;
        for (const auto& [earlier, earlierFlag] : flagsByFile) {
            if (isSameFile(path, earlier))
                throw InputError(flag, "names the same file as " + earlierFlag);
        }
        flagsByFile[path] = flag;
    };
    check("--record", options.record, FileKind::Recording);
    check("--attempts", options.attempts, FileKind::Other);
    check("--junit", options.junit, FileKind::Other);
}

} // namespace

void OutputOptions::addTo(CLI::App& command)
{
    addedTo = &command;
    command.add_option("--record", record, "Write a recording that the window can open")
        ->type_name("FILE");
    command
        .add_option("--attempts", attempts, "Write each attempt as a line of JSON (- for stdout)")
        ->type_name("FILE");
    command.add_flag("--json", json, "Print the result as JSON");
    command.add_flag("-q,--quiet", quiet, "Print no log and no progress");
}

void OutputOptions::addJunitTo(CLI::App& command)
{
    command.add_option("--junit", junit, "Write the checks as JUnit XML")->type_name("FILE");
}

RunOutput::RunOutput(OutputOptions options, RunInfo info, const QString& inputPath)
    : options_(std::move(options)), info_(std::move(info))
{
    checkOutputPaths(options_, inputFilesOf(*options_.addedTo, info_.profile, inputPath));
    if (!options_.record.empty()) {
        recorder_ = std::make_unique<Recorder>(QString::fromStdString(options_.record), info_);
        const auto warn = [](const QString& message) {
            fmt::print(stderr, "ratescope: {}\n", message.toStdString());
        };
        QObject::connect(recorder_.get(), &Recorder::failed, recorder_.get(), warn);
        QObject::connect(recorder_.get(), &Recorder::fellBehind, recorder_.get(), warn);
    }
    if (!options_.attempts.empty()) {
        attempts_.setFileName(QString::fromStdString(options_.attempts));
        if (!(options_.attempts == "-" ? attempts_.open(stdout, QIODevice::WriteOnly)
                                       : attempts_.open(QIODevice::Append)))
            throw InputError("--attempts", options_.attempts + " cannot be written: " +
                                               attempts_.errorString().toStdString());
    }
    sinceProgress_.start();
}

void RunOutput::add(const RunBatch& batch)
{
    // Only now is there something to put in the place of an older file.
    if (summary_.totals.attempts == 0 && !batch.attempts.empty() && attempts_.isOpen() &&
        options_.attempts != "-" && !isPipeOrDevice(attempts_.fileName()))
        attempts_.resize(0);
    std::string lines;
    if (attempts_.isOpen()) {
        // A line cannot be changed, so that of an undecided attempt waits until it is settled.
        for (const auto& [row, attempt] : batch.settled)
            lines += attemptJsonLine(attempt, namesIn(batch));
        for (const auto& attempt : batch.attempts) {
            if (attempt.reason != Reason::Undecided)
                lines += attemptJsonLine(attempt, namesIn(batch));
        }
    }
    summary_.add(batch);
    if (!lines.empty() && attempts_.error() == QFile::NoError &&
        attempts_.write(lines.data(), std::ssize(lines)) >= 0)
        attempts_.flush();
    if (recorder_)
        recorder_->append(batch, info_.kind == RunKind::Simulated ? Recorder::WhenBehind::Wait
                                                                  : Recorder::WhenBehind::Shed);
    if (!options_.quiet) {
        log(batch);
        showProgress();
    }
}

void RunOutput::log(const RunBatch& batch)
{
    std::string text;
    auto detail = batch.details.begin();
    for (std::size_t index = 0; index < batch.attempts.size(); ++index) {
        const auto& attempt = batch.attempts[index];
        if (isWorthLogging(attempt))
            text += logLine(attempt, namesIn(batch)) + "\n";
        if (detail == batch.details.end() || detail->first != index)
            continue;
        if (failsCall(attempt.reason) ||
            (attempt.reason == Reason::Undecided && attempt.fault != Fault::None)) {
            const auto shown = detail->second.redacted();
            for (const auto& note : shown.notes)
                text += fmt::format("{:13}{}\n", "", printable(note));
            if (const auto body = printable(shown.body.substr(0, bodyLogged));
                !trimmed(body).empty())
                text += fmt::format("{:13}body: {}\n", "", trimmed(body));
        }
        ++detail;
    }
    for (const auto& event : batch.events) {
        if (event.isMarker())
            text += fmt::format("{:9.3f} s  {}\n", toSeconds(event.at),
                                printable(describeEvent(event)));
    }
    if (!text.empty()) {
        clearProgress();
        fmt::print(stderr, "{}", text);
    }
}

void RunOutput::showProgress()
{
    if (!isTerminal(stderr) || (progressShown_ && sinceProgress_.elapsed() < progressIntervalMs))
        return;
    sinceProgress_.restart();
    progressShown_ = true;
    const auto& progress = summary_.progress;
    fmt::print(stderr, "\r\033[K{:.1f} s  calls {}{}  attempts {}  throttled {}  failed {}",
               toSeconds(summary_.elapsed), grouped(progress.succeeded + progress.failed),
               progress.planned > 0 ? "/" + grouped(progress.planned) : "",
               grouped(summary_.totals.attempts), describeShare(summary_.totals.throttledShare()),
               grouped(progress.failed));
}

void RunOutput::clearProgress()
{
    if (std::exchange(progressShown_, false))
        fmt::print(stderr, "\r\033[K");
}

void RunOutput::completeRecording()
{
    try {
        recorder_->flush();
    } catch (const FileInUse& error) {
        const QFileInfo locked(QString::fromStdString(options_.record));
        const auto copy = unusedPath(locked.path(), locked.baseName(), recordingSuffix);
        recorder_->saveAs(copy);
        recorder_->flush();
        throw SystemError(
            fmt::format("{}. The whole run is in {}", error.what(), copy.toStdString()));
    }
}

void RunOutput::close()
{
    clearProgress();
    if (recorder_)
        completeRecording();
    if (attempts_.error() != QFile::NoError)
        throw SystemError(options_.attempts +
                          ": cannot be written: " + attempts_.errorString().toStdString());
}

ExitCode RunOutput::finish()
{
    clearProgress();
    const auto checks = evaluate(info_.profile.checks, summary_.totals, summary_.progress);
    fmt::print("{}", options_.json ? jsonReport(info_, summary_, checks)
                                   : textReport(info_, summary_, checks));
    const auto deciding = decidingChecks(summary_, checks);
    if (!options_.junit.empty())
        writeFile(QString::fromStdString(options_.junit),
                  junitReport(info_.profile.name, summary_.elapsed, deciding));
    close();
    return std::ranges::all_of(deciding, &CheckResult::passed) ? ExitCode::Success
                                                               : ExitCode::Failed;
}

} // namespace ratescope
