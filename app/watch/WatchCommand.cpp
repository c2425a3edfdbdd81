#include "app/cli/ProfileOptions.h"
#include "app/cli/RunCommand.h"
#include "app/cli/TypedCommand.h"
#include "app/secrets/Supply.h"
#include "app/watch/WatchRun.h"
#include "core/profile/Requests.h"
#include "core/request/Origin.h"
#include "core/secrets/Selection.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace ratescope {
namespace {

struct WatchOptions {
    ProfileOptions profile;
    OutputOptions output;
    WatchChoices choices;
    std::uint16_t port = 0;
};

/// "/v1" of a typed "https://api.example.com/v1/". A profile's URL is a request's, and no base.
std::string basePathOf(const Profile& profile, const ProfileOptions& options)
{
    if (!options.profilePath().isEmpty())
        return {};
    const auto url = filledAsFarAsKnown(trimmed(profile.requests.front().url),
                                        options.atHand().given, [](auto) { return std::nullopt; });
    auto path = url.substr(beforePath(url).size());
    if (path.find_first_of("?#") != std::string::npos || !variablesIn(path).empty())
        throw InputError("TARGET", "must be a plain base URL. A query is your program's to send");
    return path.erase(path.find_last_not_of('/') + 1);
}

RunPlan planOf(const WatchOptions& options, Profile profile)
{
    auto choices = options.choices;
    const auto& given = options.profile;
    const auto variables =
        variablesAtHand(withOriginOnly(profile), given.profilePath(), given.atHand());
    if (!isDemoJob(withOriginOnly(profile, variables).requests)) {
        // A real target gets only the limits and faults that were typed for this watch.
        choices.addsFaults = true;
        profile.demo = given.givenApi();
        if (given.hasLimit())
            profile.found = {.limit = given.givenLimits()};
    }
    if (!choices.paces && profile.policy.pacing != Pacing::Off && !options.output.quiet)
        fmt::print(stderr, "The policy's pacing is not used without --pace.\n");
    return given.plan(watchedProfile(std::move(profile), variables, choices),
                      {.kind = RunKind::Watched, .details = options.output.detailsNeeded()});
}

ExitCode watch(const WatchOptions& options)
{
    const auto profile = options.profile.profile();
    WatchSetup setup{.port = options.port,
                     .basePath = basePathOf(profile, options.profile),
                     .command = {.words = typedCommand(), .readsOurInput = true}};
    if (options.profile.sets("policy.timeout"))
        setup.timeout = profile.policy.timeout;
    auto plan = planOf(options, profile);
    setup.onListening = [printsUrl = setup.command.words.isEmpty(), quiet = options.output.quiet,
                         way = describeWay(plan)](const std::string& url) {
        if (printsUrl) {
            fmt::print("{}/\n", url);
            std::fflush(stdout);
        }
        if (!quiet)
            fmt::print(stderr, "{}\n", way);
    };

    RunOutput output(options.output, plan.info, options.profile.profilePath());
    const auto run = makeWatchRun(std::move(plan), std::move(setup));
    const auto ending = runToEnd(*run, output);
    const auto verdict = output.finish();
    if (ending == Ending::Finished && output.summary().totals.attempts == 0)
        fmt::print(stderr, "No request came. Your program's base URL must be the local address: "
                           "{{url}} in a command's words, or RATESCOPE_URL in its environment.\n");
    return ending == Ending::Interrupted ? ExitCode::Interrupted : verdict;
}

} // namespace

Action defineWatch(CLI::App& command)
{
    const auto options = std::make_shared<WatchOptions>();
    options->profile.addTarget(command);
    addTypedCommand(command,
                    "After --: your program. {url} and RATESCOPE_URL hold the local address");
    addPortOption(command, options->port);
    command.add_flag("--pace", options->choices.paces,
                     "Hold each request until the policy's pacer lets it go (default: learned)");
    command.add_flag("--stand-in", options->choices.standsIn,
                     "Answer in the target's place, with the limits that its profile knows");
    options->profile.addApiOptions(command);
    options->profile.addPolicyOption(command);
    options->profile.addShorthand(command, "--duration", "policy.run-time", "24h");
    options->profile.addShorthand(command, "--timeout", "policy.timeout", "30s");
    command.get_option("--duration")->description("The longest that the watch may last");
    command.get_option("--timeout")
        ->description("Answer 504 if the target is silent for this long");
    options->profile.addVariableOptions(command);
    options->profile.addSettingOptions(command);
    options->output.addTo(command);
    options->profile.addCheckOption(command);
    options->output.addJunitTo(command);
    command.footer(
        "With no COMMAND it prints its URL, and runs until interrupted. It never retries, and "
        "adds\n"
        "no credential. Before a real target, --limit and demo.* settings add limits and faults.\n"
        "Examples:\n"
        "  ratescope watch demo --limit 5/s -- curl --retry 3 {url}/items\n"
        "  ratescope watch https://api.example.com/v1 --port 8080 --pace");
    return [options] { return watch(*options); };
}

} // namespace ratescope
