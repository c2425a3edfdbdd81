#include "app/watch/WatchRun.h"

#include "app/net/Url.h"
#include "app/watch/WatchDriver.h"
#include "core/profile/Requests.h"
#include "core/provenance/KnownLimits.h"
#include "core/request/Origin.h"

#include <fmt/format.h>

namespace ratescope {

std::unique_ptr<LiveRun> makeWatchRun(RunPlan plan, WatchSetup setup)
{
    if (!setup.command.words.isEmpty())
        UserCommand::check(setup.command);
    const auto& profile = plan.info.profile;
    if (!isDemoJob(profile.requests) && isLoopback(plan.target()) &&
        portOf(plan.target()) == setup.port)
        throw InputError("the port is the target's own; choose another to listen on");

    auto turnstile = std::make_unique<Turnstile>(profile.policy, knownLimits(profile));
    auto makeDriver = [&turnstile = *turnstile, setup = std::move(setup)](const RunPlan& planned,
                                                                          Driver::Outputs outputs) {
        return std::make_unique<WatchDriver>(planned, turnstile, setup, std::move(outputs));
    };
    return std::make_unique<LiveRun>(std::move(plan), std::move(turnstile), std::move(makeDriver));
}

std::string describeWay(const RunPlan& plan)
{
    const auto& profile = plan.info.profile;
    const auto origin = plan.redactor.redacted(originIn(plan.target().toString().toStdString()));
    return fmt::format("Requests {}{}{}.",
                       profile.policy.pacing == Pacing::Off ? "" : "are paced, and ",
                       isDemoJob(profile.requests) ? "go to the demo API" : "go to " + origin,
                       isDemoJob(profile.requests) || profile.demo == ApiSettings{.limited = false}
                           ? ""
                           : " through added limits and faults");
}

} // namespace ratescope
