#include "core/probe/stages/StorySearch.h"

#include "core/algorithms/Description.h"

namespace ratescope {
namespace {

/// Phases closer than this are lost in a server's clock.
constexpr Duration finestPhase = 10ms;
/// A counter that is smaller than this fades in steps as large as a log's, so it is always tried.
constexpr std::uint32_t capacityToShowFading = 10;

std::vector<Duration> windowsIn(Range seconds, double step, bool onlyWhole)
{
    std::vector<Duration> windows;
    for (auto window = fromSeconds(seconds.low); window <= fromSeconds(seconds.high);
         window = scaled(window, 1 + step) + 1us) {
        const auto whole = std::chrono::round<std::chrono::seconds>(window);
        if (!onlyWhole || seconds.width() == 0 ||
            std::chrono::abs(window - whole) <= scaled(window, step / 2))
            windows.push_back(window);
    }
    return windows;
}

void tryPhases(Story story, double step, std::span<const QuotaReading> readings, Survivors& found)
{
    const auto& rule = story.rule;
    const bool hasPhase =
        rule.alignment == Alignment::Clock || (story.earlier > 0 && hasWindow(rule.algorithm));
    const int phases = hasPhase ? static_cast<int>(std::min(1 / step, toSeconds(rule.window) /
                                                                          toSeconds(finestPhase))) +
                                      1
                                : 1;
    story.phaseError = hasPhase ? 0.5 / phases : 0;
    for (int phase = 0; phase < phases; ++phase) {
        story.phase = static_cast<double>(phase) / phases;
        if (const auto survivor = replay(story, readings))
            found.push_back(*survivor);
    }
}

void tryAlgorithm(Algorithm algorithm, const StoryGrid& grid,
                  std::span<const QuotaReading> readings, Survivors& found)
{
    const auto& description = descriptionOf(algorithm);
    const auto seconds = hasRate(algorithm) ? grid.fillTimes : grid.windows;
    const bool anyRefused =
        std::ranges::count(readings, Admission::Refused, &QuotaReading::admission) > 0;
    auto story = grid.common;
    story.coarseness = seconds.width() > 0 ? grid.step / 2 : story.coarseness;
    for (const auto& variant : description.variants) {
        // Until a refusal, counting them makes no difference.
        if (variant.countsRefusals && !anyRefused)
            continue;
        // One that mimics others takes long to rule out, so it gets only whole seconds.
        for (const auto window : windowsIn(seconds, grid.step, description.mimicsOthers)) {
            story.rule = {.algorithm = algorithm,
                          .capacity = story.rule.capacity,
                          .rate = {story.rule.capacity / toSeconds(window)},
                          .window = window,
                          .alignment = variant.alignment,
                          .countsRefusals = variant.countsRefusals};
            tryPhases(story, grid.step, readings, found);
        }
    }
}

} // namespace

Survivors survivorsIn(const StoryGrid& grid, std::span<const QuotaReading> readings)
{
    Survivors found;
    for (const bool mimics : {false, true}) {
        for (const auto algorithm : allAlgorithms) {
            if (!limitsConcurrency(algorithm) && descriptionOf(algorithm).mimicsOthers == mimics)
                tryAlgorithm(algorithm, grid, readings, found);
        }
        if (!found.empty() && grid.common.rule.capacity >= capacityToShowFading)
            break;
    }
    return found;
}

Range windowsOf(const Survivors& survivors)
{
    auto windows = Range::nothing();
    for (const auto& survivor : survivors) {
        const auto& story = survivor.story;
        const double window = toSeconds(story.rule.window);
        windows.include({window * (1 - story.coarseness), window * (1 + story.coarseness)});
    }
    return windows;
}

} // namespace ratescope
