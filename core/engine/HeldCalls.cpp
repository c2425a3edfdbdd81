#include "core/engine/HeldCalls.h"

#include <utility>

namespace ratescope {

template <class Visit>
void HeldCalls::forEachCandidate(Visit visit) const
{
    for (const auto& [request, line] : lines_) {
        const auto& first = line.calls.front();
        for (std::size_t place = 0; place < std::min(line.calls.size(), 1 + mostPasses); ++place) {
            const auto& call = line.calls[place];
            if ((place == 0 || call.demand->costs != first.demand->costs) && !mustYield(call))
                visit(call);
        }
    }
}

bool HeldCalls::mustYield(const Held& call) const
{
    return std::ranges::any_of(lines_, [&](const auto& entry) {
        const auto& line = entry.second;
        const auto passes = line.passes.find(call.demand->request);
        return line.calls.front().turn < call.turn && passes != line.passes.end() &&
               passes->second >= mostPasses;
    });
}

Instant HeldCalls::opensAt() const
{
    auto opens = never;
    forEachCandidate([&](const Held& call) { opens = std::min(opens, opening_(*call.demand)); });
    return opens;
}

void HeldCalls::add(std::uint32_t slot, const Demand& demand)
{
    lines_[demand.request].calls.push_back({turns_++, slot, &demand});
}

std::optional<std::uint32_t> HeldCalls::take(Instant now)
{
    const Held* oldest = nullptr;
    forEachCandidate([&](const Held& call) {
        if ((!oldest || call.turn < oldest->turn) && opening_(*call.demand) <= now)
            oldest = &call;
    });
    if (!oldest)
        return std::nullopt;

    const auto taken = *oldest;
    passer_ = taken.demand;
    for (auto& [request, line] : lines_) {
        const auto& first = line.calls.front();
        line.opening =
            first.turn < taken.turn ? std::optional(opening_(*first.demand)) : std::nullopt;
    }
    auto& line = lines_.at(taken.demand->request);
    if (!line.opening)
        line.passes.clear();
    line.calls.erase(std::ranges::find(line.calls, taken.turn, &Held::turn));
    if (line.calls.empty())
        lines_.erase(taken.demand->request);
    return taken.slot;
}

void HeldCalls::handleSend()
{
    for (auto& [request, line] : lines_) {
        const auto before = std::exchange(line.opening, std::nullopt);
        if (!before)
            continue;
        const auto& passed = *line.calls.front().demand;
        // A wait for replies has no end to compare, so it may have grown wherever both have costs.
        const bool mayCompete =
            *before == never && !passed.costs.empty() && !passer_->costs.empty();
        if (request == passer_->request || mayCompete || opening_(passed) > *before)
            ++line.passes[passer_->request];
    }
}

std::vector<std::uint32_t> HeldCalls::takeAll(const std::function<bool(std::uint32_t)>& test)
{
    std::vector<std::uint32_t> taken;
    for (auto& [request, line] : lines_) {
        for (const auto& call : std::exchange(line.calls, {})) {
            if (test(call.slot))
                taken.push_back(call.slot);
            else
                line.calls.push_back(call);
        }
    }
    std::erase_if(lines_, [](const auto& entry) { return entry.second.calls.empty(); });
    return taken;
}

} // namespace ratescope
