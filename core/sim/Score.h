#pragma once

#include "core/results/RunInfo.h"
#include "core/results/Summary.h"
#include "core/sim/Simulation.h"

#include <map>

namespace ratescope {

/// What runs are compared by.
enum class Measure : std::uint8_t { Finish, Excess, Attempts, Refusals, Lost, CallTime, Succeeded };
constexpr auto namesOf(Measure)
{
    return names("elapsed_s", "over_best", "attempts", "throttled", "lost", "call_time_p95_s",
                 "succeeded");
}
inline constexpr std::array allMeasures{Measure::Finish,   Measure::Excess, Measure::Attempts,
                                        Measure::Refusals, Measure::Lost,   Measure::CallTime,
                                        Measure::Succeeded};

/// One measure over several runs.
struct Spread {
    double mean = 0;
    double low = 0;
    double high = 0;
    std::uint32_t runs = 0;
    /// The one figure that people are shown. It is the mean, but for a Score's finish time and
    /// excess the median: runs end in one window or the next, and never at the mean between them.
    double typical = 0;

    void add(double value);
};

/// A count that belongs to one limit, one unit or one request.
struct ScorePart {
    enum class Kind : std::uint8_t { RefusedBy, Cost, Succeeded, Attempts, Throttled };

    Kind kind = Kind::RefusedBy;
    std::string name;
    Spread spread;
};

/// What a run was asked to do: so many calls, or as many as fit in a time.
struct JobSize {
    std::uint64_t calls = 0;
    std::optional<Duration> duration;

    bool operator==(const JobSize&) const = default;
};

/// How one or more runs of a policy went. Times are seconds, and the excess is a share of the
/// best possible time. A measure that does not apply has no runs.
class Score {
public:
    /// `duration` is that of a run of fixed duration.
    void add(const Totals& totals, const Progress& progress, std::optional<Duration> best,
             std::optional<Duration> duration = {});
    /// Adds the score of a single run.
    void add(const Score& run);
    /// Adds the parts of the run that was added last.
    void addParts(const Summary& summary);
    const std::vector<ScorePart>& parts() const { return parts_; }
    const Spread& operator[](Measure measure) const
    {
        return spreads_[static_cast<std::size_t>(measure)];
    }
    const JobSize& job() const { return job_; }
    bool losesCalls() const { return (*this)[Measure::Lost].high > 0; }
    /// For people: dropping calls saves time, but that is no nearness to the best.
    Spread shown(Measure measure) const
    {
        return measure == Measure::Excess && losesCalls() ? Spread() : (*this)[measure];
    }

private:
    void note(Measure measure, double value);
    void addParts(const std::vector<ScorePart>& ofRun);

    std::vector<ScorePart> parts_;
    std::array<Spread, allMeasures.size()> spreads_{};
    /// Of the measures that go by their median, in ascending order.
    std::map<Measure, std::vector<double>> values_;
    JobSize job_;
};

/// Adds one simulated run to `score`. The sink sees it too. Whatever `api` is, the best possible
/// time is that on the profile's own, so that one finish time always has one excess.
Progress addSimulated(Score& score, const Profile& profile, const ApiSettings& api,
                      std::uint64_t seed, SimulationSink sink = {});
/// A run already made. Its excess is known if its profile knows the limit.
Score scoreOfRun(const RunInfo& info, const Summary& summary);

/// "1 min 40 s", never "100 s": the times of jobs stand side by side, and must read alike.
std::string describeJobTime(Duration time);
std::string_view titleOf(Measure measure);
std::string describeValue(Measure measure, double value);
/// "19.5 s", or "19.5 s (19.4 s to 20.1 s)" where runs differed.
std::string describeSpread(Measure measure, const Spread& spread);
/// The part in brackets alone; empty where there is none.
std::string describeRange(Measure measure, const Spread& spread);

} // namespace ratescope
