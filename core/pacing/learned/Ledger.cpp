#include "core/pacing/learned/Ledger.h"

namespace ratescope::learned {
namespace {

/// How likely a limit is to count a cost, or only some requests, beside one that counts all calls.
constexpr double shareOfCosts = 1;
constexpr double shareOfSome = 0.5;
/// Of the requests last refused, so many are suspected of having a limit of their own.
constexpr std::size_t mostScopes = 4;

} // namespace

std::vector<Clues> measuresWorthTrying(const History& history, std::uint64_t end)
{
    std::uint64_t requests = 0;
    std::uint64_t refused = 0;
    std::vector<std::uint64_t> scopes;
    std::array<bool, Load::mostUnits> varies{};
    for (auto number = end; number-- > history.begin();) {
        const auto& [at, slack, load, inFlight, answered, said] = history[number];
        requests |= load.requestBit();
        if (said.refused() && (refused & load.requestBit()) == 0 && scopes.size() < mostScopes)
            scopes.push_back(load.requestBit());
        refused |= said.refused() ? load.requestBit() : 0;
        for (std::size_t unit = 0; unit < varies.size(); ++unit)
            varies[unit] |= load.costs[unit] != history[end - 1].load.costs[unit];
    }
    if (scopes.size() > 1)
        scopes.push_back(refused);
    std::erase(scopes, requests);

    // A cost that is always the same counts just as calls do.
    std::vector<Clues> measures{{}};
    for (std::size_t unit = 0; unit < varies.size(); ++unit) {
        if (varies[unit])
            measures.push_back({.measure = {.unit = unit}, .share = shareOfCosts});
    }
    for (const auto scope : scopes)
        measures.push_back({.measure = {.requests = scope}, .share = shareOfSome});
    return measures;
}

Ledger ledgerOf(const History& history, std::uint64_t end, Clues clues)
{
    auto marks = history.marksBefore(end, clues.measure);
    clues.start = marks.front().at;
    clues.burst = clues.burstCalls = 0;
    double total = 0;
    bool refused = false;
    auto shutSince = never;
    for (const auto& mark : marks) {
        total += mark.amount;
        if (mark.said.refused()) {
            clues.mayBeChained |= refused && shutSince == never;
            refused = true;
            shutSince = std::min(shutSince, mark.said.excuse < goodExcuse ? mark.at : never);
        } else if (!refused) {
            clues.burst += mark.amount;
            ++clues.burstCalls;
        }
        const auto until = mark.said.reopens ? mark.said.reopens->latest : mark.at;
        clues.longestShut = std::max(clues.longestShut, until - shutSince);
        shutSince = mark.said.refused() || mark.amount == 0 ? shutSince : never;
    }
    clues.burst = std::max(clues.limit.value_or(clues.burst), 1.0);
    return {clues, std::move(marks), total / static_cast<double>(end - history.begin())};
}

} // namespace ratescope::learned
