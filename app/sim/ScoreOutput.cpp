#include "app/sim/ScoreOutput.h"

#include "app/cli/TextTable.h"
#include "core/base/Text.h"
#include "core/sim/PartRows.h"

namespace ratescope {

std::string standingsTable(std::span<const Standing> standings)
{
    std::vector<std::vector<std::string>> lines;
    const auto addLine = [&](std::string name, const auto& cellFor) {
        std::vector line{std::move(name)};
        std::ranges::transform(measuresFor(standings), std::back_inserter(line), cellFor);
        if (!std::ranges::all_of(line, &std::string::empty))
            lines.push_back(line);
    };
    addLine("", [](Measure measure) { return std::string(titleOf(measure)); });
    for (const auto& standing : standings) {
        const auto& score = standing.score;
        addLine(printable(standing.name), [&](Measure measure) {
            return score.shown(measure).runs > 0 ? describeValue(measure, score[measure].typical)
                                                 : "-";
        });
        addLine("", [&](Measure measure) { return describeRange(measure, score.shown(measure)); });
    }
    return textTable(lines);
}

std::string partsTable(std::span<const Standing> standings)
{
    auto rows = partRows(standings);
    if (rows.empty())
        return {};
    auto& heading = *rows.emplace(rows.begin(), 1);
    for (const auto& standing : standings)
        heading.push_back(printable(standing.name));
    return "\n" + textTable(rows);
}

Json scoreJson(const Score& score)
{
    const auto spreadJson = [](const Spread& spread) {
        return spread.runs > 0
                   ? Json{{"mean", spread.mean}, {"low", spread.low}, {"high", spread.high}}
                   : Json();
    };
    Json json;
    for (const auto measure : allMeasures)
        json[std::string(nameOf(measure))] = spreadJson(score[measure]);
    constexpr auto keys = names("refused_by", "costs", "succeeded", "attempts", "throttled");
    for (const auto& [kind, name, spread] : score.parts()) {
        const std::string key(keys[static_cast<std::size_t>(kind)]);
        (kind <= ScorePart::Kind::Cost ? json[key][name] : json["requests"][name][key]) =
            spreadJson(spread);
    }
    return json;
}

} // namespace ratescope
