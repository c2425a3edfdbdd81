#pragma once

#include "core/attempts/RunBatch.h"
#include "core/results/Findings.h"

namespace ratescope {

/// All that is kept of a run when its attempts are not.
struct Summary {
    void add(const RunBatch& batch);
    void add(const Attempt& attempt);

    /// Those of the whole, and then what shows only in one request, under its name.
    std::vector<Finding> findings() const;

    Totals totals;
    Findings watcher;
    Progress progress;
    Duration elapsed{};
    std::optional<RunEvent::CommandEnd> commandEnd;
    /// Never null.
    std::shared_ptr<const RunNames> names = std::make_shared<const RunNames>();
    /// One for each of `names->requests`. Their progress counts the calls that were started, and a
    /// call whose deadline passed while it waited is among the unfinished.
    std::vector<Summary> byRequest;
    /// Off for a search that needs only the totals.
    bool wantsFindings = true;
};

/// Counts the call that an attempt begins or ends.
void countCall(Progress& progress, const Attempt& attempt);

/// "98 of 100 calls succeeded in 8.2 s; 2 failed."
std::string conclusion(const Summary& summary);

/// A heading, and a row for each request. Empty for a job of one request.
std::vector<std::vector<std::string>> requestRows(const Summary& summary);

} // namespace ratescope
