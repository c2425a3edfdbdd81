#include "app/cli/ProfileOptions.h"
#include "app/demo/DemoServer.h"
#include "app/platform/Platform.h"
#include "core/profile/Job.h"
#include "core/secrets/Selection.h"

#include <QEventLoop>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace ratescope {

Action defineServe(CLI::App& command)
{
    struct Options {
        ProfileOptions profile;
        std::uint16_t port = 0;
    };
    const auto options = std::make_shared<Options>();
    options->profile.addApiOptions(command);
    command.get_option("--limit")->required();
    addPortOption(command, options->port);
    options->profile.addSettingOptions(command);
    command.footer(
        "It prints its URL, and runs until interrupted. Example:\n"
        "  ratescope serve --limit fixed-window:limit=40,window=2s,hint=ietf --set demo.errors=5%");

    return [options] {
        raiseDescriptorLimit();
        options->profile.refuseChecks();
        auto profile = options->profile.profile();
        fillCosts(profile, {});
        const DemoServer server(profile.demo, options->profile.seed(), options->port,
                                demandsByRequest(profile).front().costs);
        QEventLoop loop;
        onInterrupt(&loop, [&] { loop.quit(); });
        fmt::print("{}/\n", server.url());
        std::fflush(stdout);
        loop.exec();
        fmt::print(stderr, "Served {}.\n", counted(server.counts().requests, "request"));
        return ExitCode::Interrupted;
    };
}

} // namespace ratescope
