#pragma once

#include "core/export/report/ComparisonPage.h"

#include <variant>

// A comparison, for the window and the command line alike.

namespace ratescope {

struct Entrant {
    std::string name;
    /// A policy to simulate, or a run already made.
    std::variant<Policy, RunSource> entry;
};

struct ContestRules {
    /// What each policy is simulated on, and the first seed.
    RunInfo job;
    /// Nothing for the runs that a plan is judged by.
    std::optional<std::uint32_t> seeds;
    /// Whether one whole run of each policy is kept, for charts.
    bool keepsRuns = true;
};

/// Everything is in the order of the entrants.
struct Contest {
    std::vector<ComparedRun> runs;
    /// The simulations that were kept. Null for any other entrant.
    std::vector<std::shared_ptr<RunStore>> stores;

    std::vector<Standing> standings() const;
};

Contest holdContest(const std::vector<Entrant>& entrants, const ContestRules& rules,
                    const WorkWatcher& watcher);

} // namespace ratescope
