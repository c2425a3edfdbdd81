#include "core/export/code/CodeParts.h"
#include "core/limits/LimitWords.h"
#include "core/pacing/CostEstimates.h"
#include "core/pacing/known/KeptLimit.h"
#include "core/pacing/known/KnownTuning.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// Writes limits as the objects of resources/templates/tallies.*.
class LimitWriter {
public:
    LimitWriter(Slots& slots, CodeTarget target)
        : slots_(slots), python_(target == CodeTarget::Python)
    {
    }

    std::string listOf(const Limits& limits)
    {
        std::string lines;
        for (const auto& limit : limits)
            lines += fmt::format(fmt::runtime(python_ ? "    # {}\n    _{}({}),\n"
                                                      : "  // {}\n  new {}({{ {} }}),\n"),
                                 describeLimit(limit), classOf(limit.rule),
                                 fmt::join(fieldsOf(limit), ", "));
        return lines.empty() ? "[]" : "[\n" + lines + "]";
    }

private:
    std::string_view classOf(const LimiterSpec& rule)
    {
        const auto kind = tallyKindOf(rule);
        const bool isBucket = kind == TallyKind::Bucket;
        const bool isPlaces = kind == TallyKind::Places;
        slots_.flag(isBucket ? "bucket" : isPlaces ? "places" : "window", true);
        return isBucket ? "Bucket" : isPlaces ? "Places" : "TimeWindow";
    }

    std::vector<std::string> fieldsOf(const Limit& limit)
    {
        std::vector<std::string> fields;
        const auto add = [&](std::string_view script, std::string_view python, const auto& value) {
            fields.push_back(python_ ? fmt::format("{}={}", python, value)
                                     : fmt::format("{}: {}", script, value));
        };
        const auto mark = [&](std::string_view script, std::string_view python, const char* slot) {
            add(script, python, python_ ? "True" : "true");
            slots_.flag(slot, true);
        };
        const auto time = [&](Duration duration) { return timeLiteral(duration, python_); };

        const auto& rule = limit.rule;
        const auto kind = tallyKindOf(rule);
        add("capacity", "capacity", rule.capacity);
        if (kind == TallyKind::Bucket)
            add("perSecond", "per_second", sustainedRate(rule).value_or(rule.rate).perSecond);
        else if (kind != TallyKind::Places)
            add("windowMs", "window", time(rule.window));
        if (kind == TallyKind::Bucket && rule.step)
            add("stepMs", "step", time(*rule.step));
        if (kind == TallyKind::FadingWindow)
            mark("fades", "fades", "fading");
        if (kind == TallyKind::FixedWindow)
            mark("resets", "resets", "fixed-windows");
        if (kind == TallyKind::FixedWindow && rule.alignment == Alignment::FirstRequest)
            mark("beginsWithRequest", "begins_with_request", "own-windows");
        if (!limit.unit.empty()) {
            add("unit", "unit", stringLiteral(limit.unit));
            slots_.flag("units", true);
        }
        if (!limit.on.empty()) {
            std::vector<std::string> names(limit.on.size());
            std::ranges::transform(limit.on, names.begin(), stringLiteral);
            add("on", "on", fmt::format("[{}]", fmt::join(names, ", ")));
        }
        if (penaltyOf(limit) > 0s)
            add("lockOutMs", "lock_out", time(penaltyOf(limit)));
        if (isAdvertised(limit))
            add("advertised", "advertised", python_ ? "True" : "true");
        if (isPace(rule) && !limit.statesAlgorithm)
            mark("evenOnceRefused", "even_once_refused", "evens");
        if (!isPace(rule))
            add("long", "long", python_ ? "True" : "true");
        return fields;
    }

    Slots& slots_;
    bool python_;
};

void fillTuning(Slots& slots, bool python)
{
    using namespace known_pacing;
    for (const auto& [name, time] : {std::pair{"server-tick", serverTick},
                                     {"doubt-of-one-reply", doubtOfOneReply},
                                     {"longest-hold-up", longestHoldUp},
                                     {"longest-connecting", longestConnecting}})
        slots.set(name, timeLiteral(time, python));
    for (const auto& [name, number] : {std::pair{"lateness-kept", latenessKept},
                                       {"doubt-per-lateness", doubtPerLateness},
                                       {"quota-tolerance", quotaTolerance},
                                       {"share-after-refusal", shareAfterRefusal},
                                       {"share-regained", shareRegained},
                                       {"cost-fall-share", CostEstimates::fallShare},
                                       {"headroom-share", CostEstimates::headroomShare},
                                       {"few-costs", CostEstimates::fewCosts}})
        slots.set(name, fmt::to_string(number));
}

} // namespace

void fillLimits(Slots& slots, const CodePacing& pacing, CodeTarget target)
{
    const bool python = target == CodeTarget::Python;
    slots.set("limits", LimitWriter(slots, target).listOf(pacing.limits));
    fillTuning(slots, python);

    std::vector<std::string> costs;
    for (const auto& [unit, cost] : pacing.costs)
        costs.push_back(stringLiteral(unit) + ": " +
                        (cost     ? fmt::to_string(*cost)
                         : python ? "None"
                                  : "null"));
    slots.set("usual-demand", fmt::format(fmt::runtime(python ? R"({{"name": {}, "costs": {{{}}}}})"
                                                              : "{{ name: {}, costs: {{{}}} }}"),
                                          stringLiteral(pacing.request), fmt::join(costs, ", ")));
}

} // namespace ratescope
