#include "core/pacing/learned/History.h"

namespace ratescope::learned {
namespace {

constexpr std::uint64_t mostNeighbours = 64;
/// So many stay single, or up to twice that if there are no more.
constexpr std::uint64_t recentSamples = 300;
/// A lump holds up to this share of the samples between it and the recent ones.
constexpr std::uint64_t lumpDivisor = 12;
/// Old refusals are kept for what they tell of a long window, but lumps blur their timing.
constexpr std::size_t mostOldRefusals = 40;
constexpr double excuseOfAge = 0.2;
/// In samples, and in bursts: a shorter run may be one burst that a window's end let run on.
constexpr std::uint64_t longestProof = 1000;
constexpr double shortestProof = 1.5;

} // namespace

void History::dropBefore(std::uint64_t number)
{
    for (; dropped_ < number; ++dropped_)
        samples_.pop_front();
}

void History::forgetBefore(std::uint64_t number, double capacity)
{
    const auto window = static_cast<std::uint64_t>(capacity) + 1;
    if (number > begin() + 3 * window) {
        // Cut after the longest pause, where a window most likely began.
        const auto pauseBefore = [&](std::uint64_t at) {
            return (*this)[at].at - (*this)[at - 1].at;
        };
        auto cut = number - 3 * window;
        for (auto at = cut; at < number - window; ++at)
            cut = pauseBefore(at) > pauseBefore(cut) ? at : cut;
        dropBefore(cut);
    }
    for (auto at = begin(); at < number; ++at) {
        auto& said = (*this)[at].said;
        said = said.refused() ? Said{.admission = Admission::Refused, .excuse = 1}
                              : Said{Admission::Unknown};
    }
}

Mark History::markOf(std::uint64_t number, const Measure& measure) const
{
    const auto& sample = (*this)[number];
    Mark mark{sample.at, sample.slack, measure.amountOf(sample.load), sample.said, sample.inFlight};
    if (!sample.said.refused() && !sample.said.left)
        return mark;
    const auto amountIfClose = [&](const Sample& other) -> std::optional<double> {
        if (std::chrono::abs(other.at - sample.at) > 2 * sample.slack)
            return std::nullopt;
        return other.said.refused() ? 0 : measure.amountOf(other.load);
    };
    const auto before =
        std::min<std::uint64_t>({number - begin(), sample.inFlight, mostNeighbours});
    for (std::uint64_t step = 1; step <= before; ++step) {
        const auto amount = amountIfClose((*this)[number - step]);
        if (!amount)
            break;
        mark.closeBefore += *amount;
    }
    for (auto later = number + 1; later < std::min(end(), number + mostNeighbours); ++later) {
        // One that left with nothing in flight came after this one's reply.
        const auto amount = amountIfClose((*this)[later]);
        if (!amount || (*this)[later].inFlight == 0)
            break;
        mark.closeAfter += *amount;
    }
    return mark;
}

double History::achievedRate() const
{
    const auto refused = std::ranges::count_if(samples_, &Said::refused, &Sample::said);
    return static_cast<double>(std::ssize(samples_) - refused) /
           toSeconds(samples_.back().at - samples_.front().at + 1us);
}

double History::provenRate(double burst) const
{
    std::vector<double> times;
    for (auto number = end() - std::min(end() - begin(), longestProof); number < end(); ++number) {
        if (const auto& sample = (*this)[number]; sample.answered && !sample.said.refused())
            times.push_back(toSeconds(sample.at));
    }
    double proven = 0;
    for (std::size_t last = 1; last < times.size(); ++last) {
        for (std::size_t first = 0; first < last; ++first) {
            const auto calls = static_cast<double>(last - first + 1);
            if (calls >= shortestProof * burst && times[last] > times[first])
                proven = std::max(proven, (calls - burst) / (times[last] - times[first]));
        }
    }
    return proven;
}

std::vector<Mark> History::marksBefore(std::uint64_t end, const Measure& measure) const
{
    const auto count = end - begin();
    const auto recent = count > 2 * recentSamples ? end - recentSamples : begin();
    const auto usualGap = ((*this)[end - 1].at - (*this)[begin()].at) / static_cast<int>(count);
    // Backwards, since lumps grow with their age.
    std::vector<Mark> marks;
    auto number = end;
    while (number > recent)
        marks.push_back(markOf(--number, measure));
    std::size_t refusals = 0;
    while (number > begin()) {
        auto last = markOf(--number, measure);
        if (last.said.refused() && ++refusals > mostOldRefusals)
            continue;
        last.said.excuse = std::max(last.said.excuse, excuseOfAge);
        marks.push_back(last);
        const auto size = (recent - number) / lumpDivisor + 1;
        Mark lump{.at = last.at, .amount = 0, .said = {.admission = Admission::Unknown}};
        for (std::uint64_t held = 0; held < size && number > begin(); ++held) {
            // A window most likely begins after a pause, so no lump reaches across one.
            const auto& sample = (*this)[number - 1];
            const bool paused = lump.at - sample.at > usualGap * static_cast<int>(size / 2 + 2);
            if (paused || (sample.said.refused() && refusals < mostOldRefusals))
                break;
            lump.at = sample.at;
            lump.amount += sample.said.refused() ? 0 : measure.amountOf(sample.load);
            --number;
        }
        marks.push_back(lump);
    }
    std::ranges::reverse(marks);
    return marks;
}

} // namespace ratescope::learned
