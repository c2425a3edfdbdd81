#include "core/probe/diagnosis/Queueing.h"

namespace ratescope {
namespace {

/// Requests that were sent this close together can join a queue in either order.
constexpr Duration overtaking = 20ms;
/// Beyond that, a queue lets this share of its requests be passed, as when one is held up.
constexpr double mostOvertaken = 0.1;
/// Fewer answers show no rate.
constexpr std::size_t shortestBacklog = 4;
/// One can be spoilt by a gap in which the queue ran empty.
constexpr std::size_t backlogsTried = 2;
/// Three quarters of the answers must keep time to within these shares of a turn and of the whole.
constexpr double errorInTurns = 0.35;
constexpr double errorInLengths = 0.01;
/// A shorter delay, in turns or in seconds, or a shorter turn, can be jitter.
constexpr double leastDelayInTurns = 2.5;
constexpr double leastDelay = 0.06;
constexpr double shortestTurn = 1e-3;
/// In seconds: a server's timers are no finer.
constexpr double timerError = 0.002;
/// The line is drawn through the first answer and the last, which may be off by this many times
/// what the others are off from it.
constexpr double endsInErrors = 3;
/// Work that takes this share of a turn may be all that sets the pace.
constexpr double busyShare = 0.7;

/// A queue keeps the order. Where work of uneven length does not, a few answers in a row can still
/// be in order and evenly spaced by chance.
bool keepsOrder(Trace answered)
{
    double overlapping = 0;
    double overtaken = 0;
    for (std::size_t i = 1; i < answered.size(); ++i) {
        overlapping += answered[i].sent < answered[i - 1].ended ? 1 : 0;
        overtaken += answered[i].sent + overtaking <= answered[i - 1].sent ? 1 : 0;
    }
    return overtaken <= mostOvertaken * overlapping;
}

/// Runs of answers, in the order asked, in which each request was already waiting when the last was
/// answered. The longest come first.
std::vector<Trace> backlogsIn(Trace answered, Duration unhindered)
{
    std::vector<Trace> backlogs;
    std::size_t first = 0;
    for (std::size_t i = 1; i <= answered.size(); ++i) {
        if (i < answered.size() && answered[i].sent + unhindered < answered[i - 1].ended &&
            answered[i].sent + overtaking > answered[i - 1].sent)
            continue;
        if (i - first >= shortestBacklog)
            backlogs.push_back(answered.subspan(first, i - first));
        first = i;
    }
    std::ranges::stable_sort(backlogs, std::greater(), &Trace::size);
    return backlogs;
}

std::optional<Queueing> queueingIn(Trace backlog, Duration unhindered)
{
    const double turns = static_cast<double>(backlog.size() - 1);
    const double length = toSeconds(backlog.back().ended - backlog.front().ended);
    const double turn = length / turns;
    std::vector<double> errors;
    for (std::size_t i = 0; i < backlog.size(); ++i) {
        errors.push_back(std::abs(toSeconds(backlog[i].ended - backlog.front().ended) -
                                  turn * static_cast<double>(i)));
    }
    std::ranges::sort(errors);
    const auto delay = std::ranges::max(backlog, {}, &Observation::latency).latency() - unhindered;
    const bool steady =
        errors[errors.size() * 3 / 4] < errorInTurns * turn + errorInLengths * length;
    if (!steady || toSeconds(delay) < std::max(leastDelayInTurns * turn, leastDelay) ||
        turn < shortestTurn)
        return std::nullopt;

    const double error = std::min(endsInErrors * errors.back() + timerError, length / 2);
    return Queueing{.rate = {turns / (length + error), turns / (length - error)},
                    .longestDelay = delay,
                    .maybeJustBusy = toSeconds(unhindered) > busyShare * turn};
}

} // namespace

std::optional<Queueing> findQueueing(Trace trace)
{
    std::vector<Observation> answered;
    std::ranges::copy_if(trace, std::back_inserter(answered), &Observation::mayHaveBeenServed);
    std::ranges::sort(answered, {}, &Observation::ended);
    if (!keepsOrder(answered))
        return std::nullopt;
    const auto unhindered = latencyQuantile(trace, Admission::Accepted, 0);
    const auto backlogs = backlogsIn(answered, unhindered);
    for (const auto backlog : std::span(backlogs).first(std::min(backlogs.size(), backlogsTried))) {
        if (const auto queueing = queueingIn(backlog, unhindered))
            return queueing;
    }
    return std::nullopt;
}

} // namespace ratescope
