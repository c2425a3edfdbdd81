#include "app/cli/RunOutput.h"
#include "app/platform/Clocks.h"
#include "app/sim/SimulationOptions.h"
#include "app/sim/TerminalWatcher.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace ratescope {

Action defineSimulate(CLI::App& command)
{
    struct Options {
        SimulationOptions simulation;
        OutputOptions output;
        bool log = false;
    };
    const auto options = std::make_shared<Options>();
    options->simulation.addTo(command);
    options->output.addTo(command);
    options->output.addJunitTo(command);
    command.add_flag("--log", options->log, "Print a line for each retry, as run does");
    command.footer(
        "Nothing is sent. One seed gives one result. Examples:\n"
        "  ratescope simulate --limit token-bucket:rate=20/s,capacity=11 --calls 50000 "
        "--concurrency 16\n"
        "  ratescope simulate nightly.ratescope.json --policy learned --set demo.errors=2%");

    return [options] {
        const RunInfo info{RunKind::Simulated, options->simulation.simulatedProfile(), wallNow(),
                           options->simulation.seed()};
        auto outputOptions = options->output;
        outputOptions.quiet |= !options->log;
        RunOutput output(outputOptions, info, options->simulation.profilePath());
        TerminalWatcher watcher(options->output.quiet || options->log);

        const double calls = 1.0 * info.profile.traffic.calls * info.profile.simulation.clients;
        const std::size_t batchSize = 4096;
        RunBatch batch;
        const auto flush = [&] {
            output.add(batch);
            batch.attempts.clear();
            batch.events.clear();
        };
        const auto take = [&](const Attempt& attempt) {
            batch.attempts.push_back(attempt);
            batch.now = attempt.ended();
            batch.progress.started += attempt.number == 1 ? 1 : 0;
            batch.progress.succeeded += attempt.reason == Reason::Succeeded ? 1 : 0;
            batch.progress.failed += failsCall(attempt.reason) ? 1 : 0;
            if (batch.attempts.size() == batchSize)
                flush();
        };
        SimulationSink sink{.attempt = take, .keepGoing = [&] {
                                return watcher(std::min(batch.progress.started / calls, 1.0));
                            }};
        if (!outputOptions.record.empty() || options->log)
            sink.event = [&](const RunEvent& event) { batch.events.push_back(event); };
        batch.progress = simulate(info.profile, simulatedApi(info.profile), info.seed, sink);
        flush();
        watcher.clear();
        if (batch.progress.cutShort == Reason::Stopped && !watcher.interrupted())
            fmt::print(stderr, "ratescope: a simulation stops at {} attempts\n",
                       grouped(maxSimulatedAttempts));
        const auto verdict = output.finish();
        return watcher.interrupted() ? ExitCode::Interrupted : verdict;
    };
}

} // namespace ratescope
