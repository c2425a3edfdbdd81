// Probes limiters drawn at random, on virtual time, and scores the answers against the truth.
// Usage: bench_probe [SCENARIO|SPEC|all] [CASES] [FIRST_SEED] [-v]
// With 0 cases, each scenario has its usual number, which make 500 in all, and 140 more on
// a distant or busy machine.
// Odd seeds add latency, jitter and errors. With -v it lists the misses, or tells all of one case.

#include "core/limits/LimitText.h"
#include "core/probe/Report.h"
#include "core/probe/diagnosis/Trace.h"
#include "core/probe/stages/ProbeStages.h"
#include "tests/support/ProbeScenarios.h"

#include <fmt/format.h>

#include <map>

namespace ratescope::test {
namespace {

/// Counts for the names that ask a question, and quantiles for the rest.
class Scores {
public:
    void add(const std::string& name, double value)
    {
        if (!values_.contains(name))
            order_.push_back(name);
        values_[name].push_back(value);
    }

    void print()
    {
        for (const auto& name : order_) {
            auto& values = values_[name];
            std::ranges::sort(values);
            if (name.ends_with('?')) {
                fmt::print("  {:30} {} of {}\n", name, std::ranges::count(values, 1),
                           values.size());
            } else {
                fmt::print("  {:30} median {:.3g}, 90% {:.3g}, most {:.3g}\n", name,
                           values[values.size() / 2], values[values.size() * 9 / 10],
                           values.back());
            }
        }
    }

private:
    std::vector<std::string> order_;
    std::map<std::string, std::vector<double>> values_;
};

/// What was sent since `from`, as runs of like answers: "@2.031 +11 -1".
std::string describeTrace(Trace trace, std::size_t from)
{
    std::string text;
    for (auto first = from, next = from; first < trace.size(); first = next) {
        const auto followsClosely = [&](std::size_t i) {
            return i > 0 && trace[i].sent < trace[i - 1].ended + 5ms;
        };
        for (next = first + 1; next < trace.size() && followsClosely(next) &&
                               trace[next].admission == trace[first].admission;)
            ++next;
        if (first == from || !followsClosely(first))
            text += fmt::format(" @{:.3f}", toSeconds(trace[first].sent.time_since_epoch()));
        text += fmt::format(" {}{}", "+-?"[static_cast<int>(trace[first].admission)], next - first);
    }
    return text;
}

std::string describeKnowledge(const ProbeResult& known)
{
    std::string text = fmt::format("{} [{}]", nameOf(known.stage), nameOf(known.verdict));
    for (const auto& found : known.limits)
        text += fmt::format(" <{}>", formatLimit(found.limit));
    const auto& diagnosis = known.diagnosis;
    if (diagnosis.lockOut)
        text += fmt::format(" lock-out {}{}", describeBounds(*diagnosis.lockOut),
                            diagnosis.restarts ? " restart" : "");
    for (const auto& candidate : diagnosis.candidates) {
        text += fmt::format(" | {}{} {}", nameOf(candidate.algorithm),
                            candidate.step.empty() ? "" : " stepped", describeNumbers(candidate));
    }
    return text;
}

/// What a probe took apart from its holds.
struct Cost {
    double seconds = 0;
    double requests = 0;
    double lockOuts = 0;
};

ProbeResult probeCounting(const Quirks& quirks, std::uint64_t seed, Cost& cost, bool tellsAll)
{
    QuirkyApi api(quirks, seed);
    ProbeExtent before;
    auto stage = ProbeStage::Search;
    const auto listener = [&](const ProbeResult& known) {
        if (std::exchange(stage, known.stage) != ProbeStage::Hold) {
            cost.seconds += toSeconds(known.extent.span - before.span);
            cost.requests += static_cast<double>(known.extent.requests - before.requests);
        }
        if (tellsAll) {
            fmt::print("{}\n    {}\n", describeTrace(known.trace, before.requests),
                       describeKnowledge(known));
        }
        before = known.extent;
    };
    Prober prober(ProbeBudget(budgetsFor(quirks)), 30s, stagesToFind({{}}, seed), listener);
    VirtualDriver({&prober}, api, [](std::size_t, const Attempt&) {}).run();
    auto result = prober.result();
    cost.lockOuts = static_cast<double>(streaksOf(result.trace).size());
    return result;
}

/// Returns whether the answer was right in every respect.
bool score(Scores& scores, const Quirks& quirks, const ProbeResult& result, const Cost& cost)
{
    const auto marks = marksFor(quirks, result);
    scores.add("confidently wrong?", marks.wrong);
    if (quirks.alsoAdmits) {
        scores.add("a pace was held?", result.fastestHeld.has_value());
        return !marks.wrong;
    }
    const auto truth = limitsOf(quirks);
    Duration longest{};
    for (const auto& limit : truth)
        longest = std::max({longest, refillTime(limit.rule), limit.lockOut.value_or(0s)});
    scores.add("named, and rate within 3%?", marks.named && marks.close);
    scores.add("time / (3 windows + 20 s)", cost.seconds / toSeconds(3 * longest + 20s));
    scores.add("refusals a limit",
               static_cast<double>(result.extent.refusals) / static_cast<double>(truth.size()));
    scores.add("seconds", cost.seconds);
    scores.add("requests", cost.requests);
    if (truth.front().lockOut)
        scores.add("lock-outs", cost.lockOuts);
    return marks.named && marks.close && !marks.wrong;
}

void runScenario(const ProbeScenario& scenario, std::uint64_t firstSeed, std::uint64_t cases,
                 bool verbose, Scores& overall)
{
    Scores scores;
    for (auto seed = firstSeed; seed < firstSeed + cases; ++seed) {
        const auto quirks = drawCase(scenario, seed);
        Cost cost;
        const auto result = probeCounting(quirks, seed, cost, verbose && cases == 1);
        score(overall, quirks, result, cost);
        if ((!score(scores, quirks, result, cost) || cases == 1) && verbose) {
            fmt::print("{} {}:", marksFor(quirks, result).wrong ? "WRONG" : "seed", seed);
            for (const auto& limit : limitsOf(quirks))
                fmt::print(" {}", formatLimit(limit));
            fmt::print("\n    {}, {} refused: {}\n", nameOf(result.ending), result.extent.refusals,
                       describeKnowledge(result));
        }
    }
    scores.print();
}

} // namespace
} // namespace ratescope::test

int main(int argc, char** argv)
{
    using namespace ratescope::test;
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    const auto argument = [&](std::size_t index, const char* otherwise) {
        return index < arguments.size() ? arguments[index] : otherwise;
    };
    const bool all = argument(0, "all") == "all";
    Scores overall;
    auto scenarios = probeScenarios;
    if (const auto spec = argument(0, ""); spec.find(':') != std::string::npos) {
        scenarios = {{spec, 1, [limits = ratescope::parseLimits(spec)](Quirks& quirks, auto&) {
                          quirks.limit = limits.front();
                          quirks.moreLimits = {limits.begin() + 1, limits.end()};
                      }}};
    }
    for (const auto& scenario : scenarios) {
        if (!all && argument(0, "") != scenario.name)
            continue;
        fmt::print("{}\n", scenario.name);
        std::fflush(stdout);
        runScenario(scenario, std::stoull(argument(2, "0")),
                    std::stoull(argument(1, "0")) > 0 ? std::stoull(argument(1, ""))
                                                      : scenario.cases,
                    argument(3, "") == "-v", overall);
    }
    if (all) {
        fmt::print("all\n");
        overall.print();
    }
}
