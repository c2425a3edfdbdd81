#include "app/cli/Command.h"
#include "app/import/ImportFiles.h"
#include "app/import/K6Files.h"
#include "app/secrets/Keychain.h"
#include "app/storage/Files.h"
#include "app/storage/RecordingFile.h"

#include <QEventLoop>
#include <QTimer>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace ratescope {
namespace {

bool waitUntilKept(const ImportedRequest& imported, const QString& path)
{
    QEventLoop loop;
    keepSecrets(imported, path, &loop, [&](bool stored) { loop.exit(stored ? 1 : 0); });
    QTimer::singleShot(keychainPatience, &loop, &QEventLoop::quit);
    return loop.exec() == 1;
}

std::string secretsNote(const Secrets& secrets, bool kept)
{
    std::vector<std::string> names;
    for (const auto& secret : secrets)
        names.push_back(secret.first);
    if (kept)
        return fmt::format("Kept in the keychain, not in the file: {}.", fmt::join(names, ", "));
    return fmt::format("Not saved, as there is no keychain: {}. Give each with --var {}=…, as an "
                       "environment variable, or in a .env file beside the profile.",
                       fmt::join(names, ", "), names.front());
}

void importProfiles(const QStringList& sources, const QDir& folder)
{
    // All are read first, so that a broken one leaves nothing half done.
    std::vector<ImportResult> results;
    for (const auto& source : sources)
        results.push_back(importFile(source));
    bool hasKeychain = true;
    for (auto& result : results) {
        for (auto& imported : result.requests) {
            const auto path = saveImported(imported, folder);
            fmt::print("{}\n", path.toStdString());
            std::fflush(stdout);
            if (!imported.secrets.empty()) {
                hasKeychain = hasKeychain && waitUntilKept(imported, path);
                imported.notes.push_back(secretsNote(imported.secrets, hasKeychain));
            }
            for (const auto& note : imported.notes)
                fmt::print(stderr, "  {}: {}\n", imported.profile.name, printable(note));
        }
        for (const auto& note : result.notes)
            fmt::print(stderr, "{}\n", printable(note));
    }
}

void importRecording(const QStringList& sources, const QString& out)
{
    const bool isFolder = QFileInfo(out).isDir() || out.endsWith('/');
    QDir().mkpath(isFolder ? out : QFileInfo(out).path());
    const auto path = isFolder ? unusedPath(out, "k6", recordingSuffix) : out;
    for (const auto& note : recordK6Files(sources, path))
        fmt::print(stderr, "{}\n", printable(note));
    fmt::print("{}\n", path.toStdString());
}

} // namespace

Action defineImport(CLI::App& command)
{
    struct Options {
        std::vector<std::string> sources;
        std::string out = ".";
        bool asRecording = false;
    };
    const auto options = std::make_shared<Options>();
    command.add_option("FILE", options->sources, "The files to read, or - for standard input")
        ->type_name("")
        ->required();
    command
        .add_option("-o,--out", options->out,
                    "Where the profiles go, or the recording; no file is overwritten")
        ->type_name("DIR");
    command.add_flag("--as-recording", options->asRecording,
                     "Merge k6's JSON output, from one machine or several, into one recording");
    command.footer(
        "Prints the path of each profile, and on standard error whatever could not be carried\n"
        "over. Nothing is run or sent. Credentials go to the keychain, never into a file.");

    return [options] {
        QStringList sources;
        std::ranges::transform(options->sources, std::back_inserter(sources),
                               QString::fromStdString);
        const auto out = QString::fromStdString(options->out);
        if (options->asRecording || isK6Output(sources.front()))
            importRecording(sources, out);
        else
            importProfiles(sources, out);
        return ExitCode::Success;
    };
}

} // namespace ratescope
