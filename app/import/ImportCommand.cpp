#include "app/cli/Command.h"
#include "app/import/ImportFiles.h"
#include "app/import/K6Files.h"
#include "app/secrets/Keychain.h"
#include "app/storage/Files.h"
#include "app/storage/RecordingFile.h"
#include "core/import/Picking.h"
#include "core/import/Together.h"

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
                       fmt::join(names, ", "), names.front().substr(names.front().rfind('/') + 1));
}

/// All are read first, so that a broken one leaves nothing half done.
ImportResult readPicked(const QStringList& sources, const std::vector<std::string>& patterns)
{
    auto result = importFiles(sources);
    if (result.requests.empty())
        throw InputError(sources.front().toStdString(),
                         "holds environments and no request. Import it together with the file that "
                         "uses it, or give it to a run with --env-file");
    std::set unused(patterns.begin(), patterns.end());
    const auto isUnwanted = [&](const ImportedRequest& request) {
        bool wanted = patterns.empty();
        for (const auto& pattern : patterns) {
            if (isPickedBy(request, pattern)) {
                wanted = true;
                unused.erase(pattern);
            }
        }
        return !wanted;
    };
    std::erase_if(result.requests, isUnwanted);
    if (!unused.empty())
        throw InputError(
            "--only",
            fmt::format(
                "no request is called \"{}\"; --list shows their names, and * stands for any text",
                printable(*unused.begin())));
    return result;
}

ImportResult joined(ImportResult result, const std::string& name)
{
    const bool areSeveral = result.requests.size() > 1;
    result.requests = {importTogether(std::move(result.requests), name)};
    auto& job = result.requests.front();
    result.notes.insert(result.notes.begin(), job.notes.begin(), job.notes.end());
    job.notes.clear();
    if (areSeveral)
        job.notes.push_back(describeJob(job.profile));
    return result;
}

void printNotes(const ImportResult& result)
{
    for (const auto& note : result.notes)
        fmt::print(stderr, "{}\n", printable(note));
}

void listRequests(const ImportResult& result)
{
    for (const auto& request : result.requests)
        fmt::print("{}\n", captionOf(request));
    printNotes(result);
}

void importProfiles(ImportResult result, const QDir& folder)
{
    bool hasKeychain = true;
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
    printNotes(result);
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
        std::vector<std::string> only;
        bool list = false;
        bool together = false;
        bool asRecording = false;
    };
    const auto options = std::make_shared<Options>();
    command
        .add_option("FILE", options->sources,
                    "The files to read, environment files too, or - for standard input")
        ->type_name("")
        ->required();
    command
        .add_option("-o,--out", options->out,
                    "Where the profiles go, or the recording; no file is overwritten")
        ->type_name("DIR");
    command
        .add_option("--only", options->only,
                    "Take the requests with this name, operation ID or tag; * stands for any text")
        ->type_name("NAME")
        ->allow_extra_args(false);
    command.add_flag("--list", options->list, "Print the requests' names and write nothing");
    auto* together =
        command.add_flag("--together", options->together,
                         "Write one profile that holds all the requests, not one for each");
    command
        .add_flag("--as-recording", options->asRecording,
                  "Merge k6's JSON output, from one machine or several, into one recording")
        ->excludes(together);
    command.footer(
        "Prints the path of each profile, and on standard error whatever could not be carried\n"
        "over. Nothing is run or sent. Credentials go to the keychain, never into a file.");

    return [options] {
        QStringList sources;
        std::ranges::transform(options->sources, std::back_inserter(sources),
                               QString::fromStdString);
        const auto out = QString::fromStdString(options->out);
        if (options->list)
            listRequests(readPicked(sources, options->only));
        else if (options->asRecording || isK6Output(sources.front()))
            importRecording(sources, out);
        else if (options->together)
            importProfiles(joined(readPicked(sources, options->only), nameOfJobFrom(sources)), out);
        else
            importProfiles(readPicked(sources, options->only), out);
        return ExitCode::Success;
    };
}

} // namespace ratescope
