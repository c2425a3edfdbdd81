// Pacing by known limits and by headers, on simulated limiters with drawn numbers.
// usage: bench_pacing_known [FIRST_SEED] [JOBS] [WAY]

#include "tests/support/pacing/DrawnLimits.h"

using namespace ratescope;
using namespace ratescope::test;

namespace {

struct Way {
    const char* name;
    const char* suffix;
    Pacing pacing;
    bool hidesCosts;
};

void measure(const Way& way, const char* name, const char* shape, std::uint64_t first, int jobs)
{
    double calls = 0;
    double refusals = 0;
    std::uint64_t lost = 0;
    std::vector<double> excesses;
    for (int job = 0; job < jobs; ++job) {
        auto setup = drawnJob(shape, first + static_cast<std::uint64_t>(job), way.suffix);
        setup.policy.pacing = way.pacing;
        setup.hidesCosts = way.hidesCosts;
        const PacedJob done(setup);
        calls += setup.traffic.calls;
        refusals += static_cast<double>(done.refusals());
        lost += setup.traffic.calls - done.run.progress.succeeded;
        excesses.push_back(100 * done.overBest());
    }
    std::ranges::sort(excesses);
    fmt::print("  {:22} lost {}  429s in 100 calls {:5.2f}  over best: median {:+5.1f}%, "
               "nine in ten {:+5.1f}%, worst {:+5.1f}%\n",
               name, lost, 100 * refusals / calls, excesses[excesses.size() / 2],
               excesses[excesses.size() * 9 / 10], excesses.back());
}

} // namespace

int main(int argc, char** argv)
{
    const std::uint64_t first = argc > 1 ? std::stoull(argv[1]) : 1000;
    const int jobs = argc > 2 ? std::stoi(argv[2]) : 100;
    for (const auto& way : {
             Way{"known, no headers", "", Pacing::Known, false},
             Way{"known, with headers", ",hint=ietf", Pacing::Known, false},
             Way{"known, costs only from responses", "", Pacing::Known, true},
             Way{"headers", ",hint=ietf", Pacing::Headers, false},
             Way{"headers, X-RateLimit", ",hint=x-ratelimit", Pacing::Headers, false},
             Way{"headers, costs only from responses", ",hint=ietf", Pacing::Headers, true},
         }) {
        if (argc > 3 && !std::string_view(way.name).starts_with(argv[3]))
            continue;
        fmt::print("{}\n", way.name);
        const bool onlyCosts = way.hidesCosts || way.pacing == Pacing::Headers;
        for (const auto& [name, shape] : limitShapes) {
            if (!onlyCosts || std::string_view(name).starts_with("tokens"))
                measure(way, name, shape, first, jobs);
        }
    }
}
