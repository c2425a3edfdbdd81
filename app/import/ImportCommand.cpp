#include "app/cli/Command.h"
#include "app/import/ImportFiles.h"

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
    // Long enough to unlock a keychain.
    QTimer::singleShot(60s, &loop, &QEventLoop::quit);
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

} // namespace

Action defineImport(CLI::App& command)
{
    struct Options {
        std::string source;
        std::string folder = ".";
    };
    const auto options = std::make_shared<Options>();
    command.add_option("FILE", options->source, "The file to read, or - for standard input")
        ->type_name("")
        ->required();
    command
        .add_option("-o,--out", options->folder, "Where the profiles go; no file is overwritten")
        ->type_name("DIR");
    command.footer(
        "Prints the path of each profile, and on standard error whatever could not be carried\n"
        "over. Nothing is run or sent. Credentials go to the keychain, never into a file.");

    return [options] {
        auto result = importFile(QString::fromStdString(options->source));
        const QDir folder(QString::fromStdString(options->folder));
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
        for (const auto& note : result.notes)
            fmt::print(stderr, "{}\n", printable(note));
        return ExitCode::Success;
    };
}

} // namespace ratescope
