#include "app/cli/InputFiles.h"
#include "app/cli/ProfileOptions.h"
#include "app/storage/Exports.h"
#include "app/storage/RecordingFile.h"
#include "core/export/report/ComparisonPage.h"
#include "core/retry/ExportedPacing.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace ratescope {
namespace {

ExportFormat chosenFormat(const std::string& name, const QString& out)
{
    static const Variables otherNames{{"report", "html"},      {"json-lines", "jsonl"},
                                      {"ndjson", "jsonl"},     {"js", "fetch"},
                                      {"javascript", "fetch"}, {"py", "python"},
                                      {"requests", "python"},  {"gas", "apps-script"}};
    if (const auto other = otherNames.find(keyword(name)); other != otherNames.end())
        return parseName<ExportFormat>(other->second);
    if (!name.empty())
        return inField("--as", [&] { return parseName<ExportFormat>(name); });
    for (const auto known : namesOf(ExportFormat{})) {
        // A .js file could be for fetch or for k6.
        if (const auto format = parseName<ExportFormat>(known);
            format != ExportFormat::K6 &&
            equalsIgnoringCase(QFileInfo(out).suffix().toStdString(), suffixOf(format)))
            return format;
    }
    throw InputError("--as", "is needed; give " + alternatives(namesOf(ExportFormat{})));
}

/// Values that are not secret go into the code. It reads the others where it runs.
void fillInGiven(Profile& profile, const Variables& given)
{
    const auto resolution = resolveVariables(profile, {.given = given});
    for (const auto& [name, value] : given) {
        profile.variables.erase(name);
        for (auto& environment : profile.environments)
            environment.second.erase(name);
        if (resolution.values.contains(name) && !resolution.secret.contains(name))
            profile.variables[name] = value;
    }
}

void exportComparison(const QString& first, const std::vector<std::string>& others,
                      const QString& out)
{
    if (others.size() >= mostContenders)
        throw InputError("--with", fmt::format("takes at most {} recordings", mostContenders - 1));
    QStringList paths{first};
    std::ranges::transform(others, std::back_inserter(paths), QString::fromStdString);
    std::vector<ComparedRun> runs;
    for (const auto& path : paths)
        runs.push_back(
            comparedAlone(QFileInfo(path).fileName().remove(recordingSuffix.data()).toStdString(),
                          recordedRun(path)));
    exportText(comparisonPage(runs, builtInTemplate), out);
}

} // namespace

Action defineExport(CLI::App& command)
{
    struct Options {
        ProfileOptions profile;
        std::string format;
        std::vector<std::string> others;
        std::string out = "-";
        bool withBodies = false;
    };
    const auto options = std::make_shared<Options>();
    options->profile.addTarget(command);
    command.get_option("TARGET")->description("A recording or a profile; for code, also a URL");
    command
        .add_option(
            "--as", options->format,
            "From a recording:\n  html         a report in one file\n"
            "  csv, jsonl   every attempt\n  har          every attempt, with its headers\n"
            "From either:\n  fetch, apps-script, python   the policy as code\n"
            "  k6           a script with the traffic and the policy\n  curl         the request")
        ->type_name("FORMAT");
    command.add_option("-o,--out", options->out, "Where it goes (standard output if not given)")
        ->type_name("FILE");
    addRepeatable(command, "--with", options->others, "RECORDING",
                  "Makes the report a comparison with up to three other recordings");
    command.add_flag("--bodies", options->withBodies,
                     "Puts response bodies in a report or HAR; they can hold personal data");
    options->profile.addRequestOptions(command);
    options->profile.addTrafficOptions(command);
    options->profile.addSettingOptions(command);
    options->profile.addApiOptions(command);
    command.footer("The options of `run` change the profile that code is made from. No export "
                   "holds a secret.");

    return [options, &command] {
        const auto out = QString::fromStdString(options->out);
        const auto format = chosenFormat(options->format, out);
        const auto path = options->profile.profilePath();
        inField("--out", [&] { checkExportPath(out, {path}); });
        if (!options->others.empty() && format != ExportFormat::Html)
            throw InputError("--with", "goes only with --as html");
        if (options->withBodies && (!options->others.empty() ||
                                    (format != ExportFormat::Html && format != ExportFormat::Har)))
            throw InputError("--bodies", "goes only with --as html or --as har, for one recording");
        if (needsRun(format)) {
            if (!RecordingFile::isRecording(path))
                throw InputError(
                    path.isEmpty() ? "TARGET" : path.toStdString(),
                    fmt::format(
                        "{}, and {} is made from one; add --record FILE to run, simulate or probe",
                        QFileInfo::exists(path) ? "is not a recording" : "names no recording",
                        nameOf(format)));
            if (options->others.empty()) {
                auto run = recordedRun(path);
                run.withBodies = options->withBodies;
                exportRun(run, format, out);
            } else {
                exportComparison(path, options->others, out);
            }
            return ExitCode::Success;
        }

        auto profile = options->profile.profile();
        if (options->profile.hasLimit())
            profile.policy.pacing = exportedPacing(profile.policy.pacing);
        options->profile.makeLimitsKnown(profile);
        fillInGiven(profile, parseVariableOptions(command.get_option("--var")->results()));
        inField("--out", [&] { checkExportPath(out, inputFilesOf(command, profile, path)); });
        const auto code = profileAsCode(profile, format);
        exportText(code.text, out);
        for (const auto& note : code.notes)
            fmt::print(stderr, "{}\n", note);
        return ExitCode::Success;
    };
}

} // namespace ratescope
