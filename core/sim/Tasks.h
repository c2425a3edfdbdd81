#pragma once

#include "core/base/WorkWatcher.h"

namespace ratescope {

/// One of many pieces of work that share nothing they write to. It asks `keepGoing` now and then.
using Task = std::function<void(std::size_t index, const std::function<bool()>& keepGoing)>;

/// Does `count` tasks, in any order and on any threads, but calls the watcher only on this one.
/// False if the watcher stopped it.
using TaskRunner = bool (*)(std::size_t count, const Task& task, const WorkWatcher& watcher);

inline bool runInTurn(std::size_t count, const Task& task, const WorkWatcher& watcher)
{
    bool going = true;
    for (std::size_t index = 0; index < count && going; ++index) {
        const auto keepGoing = [&] {
            return going =
                       going && watcher(static_cast<double>(index) / static_cast<double>(count));
        };
        if (keepGoing())
            task(index, keepGoing);
    }
    return going;
}

} // namespace ratescope
