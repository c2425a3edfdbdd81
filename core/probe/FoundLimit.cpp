#include "core/probe/FoundLimit.h"

#include "core/limits/LimitText.h"

namespace ratescope {
namespace {

bool isNoLooser(const LimiterSpec& a, const LimiterSpec& b)
{
    return a.algorithm == b.algorithm && a.capacity <= b.capacity &&
           sustainedRate(a) <= sustainedRate(b);
}

} // namespace

std::vector<KnownLimit> knownLimitsIn(const FoundLimit& found)
{
    std::vector<KnownLimit> limits;
    for (const auto& limit : found.limit.value_or(Limits())) {
        const auto index = limits.size();
        const auto endIn = [&](const std::optional<Limits>& ends) {
            return ends && index < ends->size() ? (*ends)[index].rule : limit.rule;
        };
        auto& known = limits.emplace_back(KnownLimit{limit});
        if (const auto end = endIn(found.tightest); isNoLooser(end, limit.rule))
            known.tightest = end;
        if (const auto end = endIn(found.loosest); isNoLooser(limit.rule, end))
            known.loosest = end;
        if (!limit.source)
            known.limit.source = found.summary.empty() ? LimitSource::Typed : LimitSource::Measured;
    }
    return limits;
}

void setKnownLimits(FoundLimit& found, std::span<const KnownLimit> limits)
{
    const auto withRule = [&](auto ruleOf) {
        Limits all;
        for (const auto& known : limits)
            all.emplace_back(known.limit).rule = std::invoke(ruleOf, known);
        checkLimits(all);
        return all.empty() ? std::nullopt : std::optional(all);
    };
    found.limit = withRule([](const KnownLimit& known) { return known.limit.rule; });
    found.tightest = withRule(&KnownLimit::tightest);
    found.loosest = withRule(&KnownLimit::loosest);
    if (found.tightest == found.loosest)
        found.tightest = found.loosest = std::nullopt;
}

Limits tightestLimitsIn(const FoundLimit& found)
{
    Limits limits;
    for (const auto& known : knownLimitsIn(found))
        limits.emplace_back(known.limit).rule = known.tightest;
    return limits;
}

FoundLimit typedPartOf(const FoundLimit& found)
{
    auto typed = found.limit.value_or(Limits());
    std::erase_if(typed, [](const Limit& limit) { return limit.source != LimitSource::Typed; });
    return typed.empty() ? FoundLimit()
                         : FoundLimit{.limit = typed, .measuredOn = found.measuredOn};
}

FoundLimit withTypedLimits(FoundLimit fresh, const FoundLimit& former)
{
    auto limits = knownLimitsIn(fresh);
    const auto measured = fresh.limit.value_or(Limits());
    for (auto typed : knownLimitsIn(typedPartOf(former))) {
        // A word of the server's that nobody tested does not overrule the user's.
        const auto replaces = [&](const Limit& limit) {
            return (limit.tested || limit.source == LimitSource::Typed) &&
                   areOneLimit(limit, typed.limit);
        };
        if (limits.size() == maxLimits || std::ranges::any_of(measured, replaces))
            continue;
        if (std::ranges::count(measured, typed.limit.name, &Limit::name) > 0)
            typed.limit.name.clear();
        limits.push_back(typed);
    }
    setKnownLimits(fresh, limits);
    return fresh;
}

} // namespace ratescope
