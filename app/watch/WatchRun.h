#pragma once

#include "app/platform/UserCommand.h"
#include "app/run/LiveRun.h"
#include "core/watch/WatchedProfile.h"

namespace ratescope {

/// What a watch needs besides its plan. None of it can come from a file.
struct WatchSetup {
    /// Zero takes any free one.
    std::uint16_t port = 0;
    /// Follows the local address as it does the target's origin, as "/v1" may.
    std::string basePath;
    /// For the start of the target's response. With none, the client decides how long it waits.
    std::optional<Duration> timeout;
    /// With no words, the watch lasts until it is stopped or a budget runs out.
    UserCommand::Setup command;
    /// Takes the local address. Like the command's `onOutput`, it is called on the worker thread.
    std::function<void(const std::string& url)> onListening;
};

/// `plan` is of a watchedProfile(), and edits must come from withEdit(). Throws InputError.
std::unique_ptr<LiveRun> makeWatchRun(RunPlan plan, WatchSetup setup);

/// What becomes of requests: "Requests are paced, and go on to https://api.example.com."
std::string describeWay(const RunPlan& plan);

} // namespace ratescope
