#include "app/cli/ProfileOptions.h"

#include "app/secrets/Keychain.h"
#include "app/secrets/Supply.h"
#include "app/secrets/Surroundings.h"
#include "app/storage/Files.h"
#include "app/storage/RecordingFile.h"
#include "core/base/Units.h"
#include "core/limits/LimitText.h"
#include "core/profile/Requests.h"
#include "core/provenance/KnownLimits.h"
#include "core/retry/Presets.h"
#include "core/secrets/Selection.h"
#include "core/settings/Setting.h"

#include <QEventLoop>
#include <QTimer>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace ratescope {
namespace {

/// For --rate with no profile, where one call at a time could not keep the rate up.
constexpr std::uint32_t concurrencyWithRate = 256;

CLI::Option* addValue(CLI::App& command, const std::string& flags,
                      std::optional<std::string>& value, const std::string& valueName,
                      const std::string& help)
{
    return command
        .add_option_function<std::string>(
            flags, [&value](const std::string& given) { value = given; }, help)
        ->type_name(valueName)
        ->take_last();
}

Secrets waitForKeychain(const QString& profilePath)
{
    Secrets secrets;
    QEventLoop loop;
    readSecrets(profilePath, &loop, [&](const std::optional<Secrets>& stored) {
        secrets = stored.value_or(Secrets());
        loop.quit();
    });
    QTimer::singleShot(keychainPatience, &loop, &QEventLoop::quit);
    loop.exec();
    return secrets;
}

} // namespace

void addRepeatable(CLI::App& command, const std::string& flags, std::vector<std::string>& values,
                   const std::string& valueName, const std::string& help)
{
    // Not CLI11's own lists, which would split a value in [brackets] at its commas.
    command
        .add_option(
            flags,
            [&values](const CLI::results_t& given) {
                values = given;
                return true;
            },
            help)
        ->type_name(valueName)
        ->take_all();
}

void addPortOption(CLI::App& command, std::uint16_t& port)
{
    command.add_option("--port", port, "The port on 127.0.0.1 (default: any free one)")
        ->type_name("N");
}

Variables parseVariableOptions(const std::vector<std::string>& assignments)
{
    Variables variables;
    for (const auto& assignment : assignments) {
        const auto equals = assignment.find('=');
        const auto name = trimmed(std::string_view(assignment).substr(0, equals));
        if (equals == std::string::npos || !isVariableName(name))
            throw InputError("--var", "write it as NAME=VALUE");
        variables[std::string(name)] = assignment.substr(equals + 1);
    }
    return variables;
}

void ProfileOptions::addTarget(CLI::App& command, bool required)
{
    addValue(command, "TARGET", target_, "", "A URL, a profile, or demo for the built-in API")
        ->required(required);
}

void ProfileOptions::addRequestOptions(CLI::App& command)
{
    addValue(command, "-X,--request", requestOptions_.method, "METHOD",
             "The method (GET, or POST with -d)");
    addRepeatable(command, "-H,--header", requestOptions_.headers, "'NAME: VALUE'",
                  "A header; repeat for more");
    addRepeatable(command, "-d,--data", requestOptions_.data, "BODY",
                  "The body, or @FILE, as in curl");
    addShorthand(command, "--timeout", "policy.timeout", "30s");
    addVariableOptions(command);
}

void ProfileOptions::addVariableOptions(CLI::App& command)
{
    addRepeatable(command, "--only", requestOptions_.only, "NAME",
                  "Only this one of the profile's requests; repeat for more");
    addRepeatable(command, "--var", variables_, "NAME=VALUE", "The value of {{NAME}}");
    addValue(command, "--env", environment_, "NAME", "One of the profile's environments");
    addValue(command, "--env-file", environmentFile_, "FILE",
             "More environments, from Postman or a .http editor");
    command.add_flag("-y,--yes", yes_, "Agree to what would otherwise need asking");
}

void ProfileOptions::addTrafficOptions(CLI::App& command)
{
    addShorthand(command, "--calls", "traffic.calls", "N");
    addShorthand(command, "--duration", "traffic.duration", "2m");
    command.get_option("--calls")->excludes("--duration");
    addShorthand(command, "--concurrency", "traffic.concurrency", "N");
    addShorthand(command, "--rate", "traffic.rate", "50/s");
    addValue(command, "--rows", rows_, "FILE",
             "CSV or JSON Lines: a call for each row, its columns as {{variables}}");
    addPolicyOption(command);
}

void ProfileOptions::addPolicyOption(CLI::App& command)
{
    std::vector<std::string_view> known;
    for (const auto& preset : presets())
        known.push_back(preset.name);
    addValue(command, "--policy", preset_, "PRESET", alternatives(known));
}

void ProfileOptions::addCheckOption(CLI::App& command)
{
    addRepeatable(command, "--check", checks_, "NAME=VALUE",
                  "An expectation; checks alone then decide the exit code:\n  max-failed=0  "
                  "max-throttled=5%  max-p95=200ms\n  first-refusal=10-12  hint-on-refusals");
}

void ProfileOptions::addApiOptions(CLI::App& command)
{
    addRepeatable(
        command, "--limit", limits_, "SPEC",
        fmt::format(
            "A limit of the demo or simulated API, or one to pace by; repeat for more. One of:\n"
            "  100/min\n"
            "  token-bucket:rate=20/s,capacity=11[,step=200ms]\n"
            "  fixed-window:limit=40,window=2s[,align=first|clock]\n"
            "  sliding-log:limit=40,window=2s\n"
            "  sliding-counter:limit=40,window=2s[,align=clock|first]\n"
            "  concurrency:limit=8\n"
            "Any may add name=burst, unit=tokens, on=search+export, lock-out=10s, restart,\n"
            "queue=2s, count-refusals, charge=accepted|reached|always, and hint=STYLE:\n  {}",
            alternatives(namesOf(HintStyle{}))));
    addRepeatable(command, "--cost", requestOptions_.costs, "UNIT=VALUE",
                  "What each call takes of a unit, as in tokens=600 or tokens={{size}}");
    addShorthand(command, "--latency", "demo.latency", "40ms");
}

void ProfileOptions::addSettingOptions(CLI::App& command)
{
    addRepeatable(command, "--set", assignments_, "KEY=VALUE",
                  "Any setting; `ratescope settings` lists them");
    addValue(command, "--seed", seed_, "N", "Makes the random draws repeatable");
}

void ProfileOptions::addShorthand(CLI::App& command, const std::string& flag, std::string_view key,
                                  const std::string& valueName)
{
    const auto& setting = settingNamed(key);
    command
        .add_option_function<std::string>(
            flag,
            [this, flag, key = setting.key](const std::string& value) {
                shorthands_[key] = {flag, value};
            },
            std::string(setting.help))
        ->type_name(valueName)
        ->take_last();
}

QString ProfileOptions::profilePath() const
{
    const auto target = QString::fromStdString(target_.value_or(""));
    if (target.contains("://") || target == demoTarget.data())
        return {};
    return QFileInfo::exists(target) || target.endsWith(".json", Qt::CaseInsensitive) ? target
                                                                                      : QString();
}

Profile ProfileOptions::profile(const Profile& fallback) const
{
    auto profile = fallback;
    const auto path = profilePath();
    if (!path.isEmpty()) {
        profile = RecordingFile::isRecording(path) ? RecordingFile(path).info().profile
                                                   : readProfile(path);
    } else if (target_) {
        profile = isDemoTarget(*target_) ? demoProfile() : Profile();
        profile.requests.front().url = *target_;
    }
    if (path.isEmpty() && shorthands_.contains("traffic.rate"))
        profile.traffic.concurrency = concurrencyWithRate;

    if (preset_)
        profile.policy = inField("--policy", [&] { return presetNamed(*preset_).policy; });
    if (environmentFile_) {
        const auto file = QString::fromStdString(*environmentFile_);
        for (const auto& note : addEnvironmentFile(file, profile, environmentSecrets_))
            fmt::print(stderr, "--env-file: {}\n", printable(note));
    }
    requestOptions_.applyTo(profile);
    if (environment_ && !profile.environments.contains(*environment_))
        throw InputError("--env",
                         fmt::format("the profile has no environment \"{}\"", *environment_));
    profile.environment = environment_.value_or(profile.environment);
    if (hasLimit()) {
        // A profile's faults and latency are the user's own. The built-in ones are only for show.
        if (path.isEmpty())
            profile.demo = {};
        profile.demo.setLimits(givenLimits());
    }
    applyRowsOption(profile.traffic);
    if (shorthands_.contains("traffic.calls"))
        profile.traffic.duration.reset();
    applySettings(profile);
    if (!profile.traffic.rows.empty() && sets("traffic.calls"))
        profile.traffic.firstRows = profile.traffic.calls;
    return profile;
}

void ProfileOptions::applySettings(Profile& profile) const
{
    for (const auto& shorthand : shorthands_)
        inField(shorthand.second.flag,
                [&] { settingNamed(shorthand.first).set(profile, shorthand.second.value); });
    for (const auto& assignment : assignments_)
        applyAssignment(profile, assignment);
    for (const auto& check : checks_)
        applyAssignment(profile, "checks." + std::string(trimmed(check)) +
                                     (check.find('=') == std::string::npos ? "=on" : ""));
}

ApiSettings ProfileOptions::givenApi() const
{
    Profile plain{.demo = {.limited = false}};
    if (hasLimit())
        plain.demo.setLimits(givenLimits());
    applySettings(plain);
    // To set a limit's numbers is to ask for that limit.
    if (!sets("demo.limited"))
        plain.demo.limited |= plain.demo.limit != Limit() || !plain.demo.moreLimits.empty();
    return plain.demo;
}

void ProfileOptions::applyRowsOption(Traffic& traffic) const
{
    if (!rows_)
        return;
    if (rows_->empty())
        throw InputError("--rows", "is empty; give a file");
    // The setting starts at the profile's folder, and an option at the working folder.
    traffic.rows = profilePath().isEmpty() || *rows_ == "-"
                       ? *rows_
                       : QFileInfo(QString::fromStdString(*rows_)).absoluteFilePath().toStdString();
    traffic.duration.reset();
    traffic.firstRows.reset();
}

RunPlan ProfileOptions::plan(Profile profile, const RunOptions& options) const
{
    const auto path = profilePath();
    auto sources = atHand();
    protectSecrets(profile, sources.typed);

    std::string unagreed;
    const Supplier supplier{.keychain = [&] { return waitForKeychain(path); },
                            .askForConsent =
                                [&](const Disclosure& what) {
                                    unagreed =
                                        fmt::format("{} to {}", fmt::join(what.items(), ", "),
                                                    fmt::join(what.destinations(), " and "));
                                    // With no profile, all that is sent was typed in this very
                                    // command.
                                    return yes_ || path.isEmpty();
                                }};
    const auto variables = supplyVariables(profile, path, std::move(sources), supplier);
    if (!variables)
        throw InputError(fmt::format("this profile would send {}. Add --yes to agree.", unagreed));
    auto plan = planRun(profile, *variables, folderOf(path), seed(), options);
    if (plan.networks.size() > 1)
        requestOptions_.checkForSeveralOrigins(profile.secrets);
    if (const auto note = noteOnAuth(profile, *variables); !note.empty())
        fmt::print(stderr, "{}\n", note);
    return plan;
}

VariableSources ProfileOptions::atHand() const
{
    return {.given = parseVariableOptions(variables_), .typed = environmentSecrets_};
}

bool ProfileOptions::sets(std::string_view key) const
{
    return shorthands_.contains(key) || std::ranges::any_of(assignments_, [&](const auto& one) {
               return keyword(splitOnce(one, '=').first) == key;
           });
}

void ProfileOptions::refuseChecks() const
{
    for (const auto& assignment : assignments_) {
        if (const auto key = keyword(splitOnce(assignment, '=').first); key.starts_with("checks."))
            throw InputError(key, "this command cannot apply that check. run, simulate and watch "
                                  "can, and probe --expect checks a limit");
    }
}

Limits ProfileOptions::givenLimits() const
{
    return inField("--limit",
                   [&] { return parseLimits(fmt::format("{}", fmt::join(limits_, ";"))); });
}

void ProfileOptions::makeLimitsKnown(Profile& profile) const
{
    if (!hasLimit())
        return;
    if (isDemoJob(profile.requests)) {
        profile.found = {};
        return;
    }
    if (profile.policy.pacing != Pacing::Known && profile.policy.pacing != Pacing::Learned)
        throw InputError("--limit", "needs the target demo, or a policy that paces by it, as in "
                                    "--policy known");
    auto limits = givenLimits();
    checkLimitsToPaceBy(limits, profile);
    for (auto& limit : limits)
        limit.source = LimitSource::Typed;
    profile.found = {.limit = withOtherKnownLimits(limits, profile)};
}

std::uint64_t ProfileOptions::seed() const
{
    return seed_ ? inField("--seed", [&] { return parseCount(*seed_); }) : freshSeed_;
}

} // namespace ratescope
