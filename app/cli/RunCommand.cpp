#include "app/cli/RunCommand.h"

#include "app/cli/ProfileOptions.h"
#include "app/platform/Platform.h"
#include "app/storage/Files.h"

#include <QEventLoop>

#include <CLI/CLI.hpp>

namespace ratescope {

Ending runToEnd(LiveRun& run, RunOutput& output)
{
    QEventLoop loop;
    auto ending = Ending::Finished;
    QString failure;
    onInterrupt(&loop, [&] {
        ending = Ending::Interrupted;
        run.stop();
    });
    QObject::connect(&run, &LiveRun::batchReady, &loop,
                     [&](const RunBatch& batch) { output.add(batch); });
    QObject::connect(&run, &LiveRun::finished, &loop, [&](const QString& reason) {
        failure = reason;
        loop.quit();
    });
    run.start();
    loop.exec();
    if (!failure.isEmpty()) {
        output.close();
        throw SystemError(failure.toStdString());
    }
    return ending;
}

Action defineRun(CLI::App& command)
{
    struct Options {
        ProfileOptions profile;
        OutputOptions output;
    };
    const auto options = std::make_shared<Options>();
    options->profile.addTarget(command);
    options->profile.addRequestOptions(command);
    options->profile.addTrafficOptions(command);
    options->profile.addSettingOptions(command);
    options->profile.addApiOptions(command);
    options->output.addTo(command);
    options->profile.addCheckOption(command);
    options->output.addJunitTo(command);
    command.footer(
        "A bare URL gets one call and the default policy. Examples:\n"
        "  ratescope run demo\n"
        "  ratescope run http://localhost:8080/items --calls 200 --rate 50/s --set policy.base=1s\n"
        "  ratescope run nightly.ratescope.json --var API_TOKEN=\"$TOKEN\" --check max-failed=0 "
        "--json");

    return [options] {
        auto profile = options->profile.profile();
        options->profile.makeLimitsKnown(profile);

        auto plan = options->profile.plan(profile, {.details = options->output.detailsNeeded()});
        RunOutput output(options->output, plan.info, options->profile.profilePath());
        LiveRun run(std::move(plan));
        const auto ending = runToEnd(run, output);
        const auto verdict = output.finish();
        return ending == Ending::Interrupted ? ExitCode::Interrupted : verdict;
    };
}

} // namespace ratescope
