#include "core/probe/stages/SurveyStage.h"

#include "core/probe/diagnosis/Precision.h"
#include "core/probe/plan/ProbePlan.h"

namespace ratescope {
namespace {

/// The spread of a window at which measuring stops, and the widest that is still an answer.
constexpr double wantedWindowSpread = 0.025;
constexpr double widestWindowSpread = 0.08;
/// After this long, an answer need not name the algorithm; after twice as long it is taken as it
/// is.
constexpr double patienceInWindows = 1.5;
constexpr Duration patienceBeyond = 4s;
/// Over less than this share of its filling, a slow bucket can pass for a quick window.
constexpr double leastWatchInWindows = 0.5;
/// Each peek divides the limiters that are left, so five leave a sixth.
constexpr std::uint32_t peeksInRound = 5;
/// Limiters whose rises are this close differ only by how the server rounds its reset.
constexpr Duration risesAgreeWithin = 3500ms;
/// Before the soonest rise, for the last few requests; and after the latest, for a coarse clock.
constexpr Duration overdraftLead = 300ms;
constexpr Duration riseLag = 10ms;
/// A quota that gives this many calls more than it says, this often, is not enforced.
constexpr std::size_t largestExcess = 8;
constexpr int mostOverdrafts = 3;
/// A server that rounds its reset down refuses a second time. More is a habit for the search.
constexpr std::uint32_t mostRefusals = 3;
/// Far more than any survey that gets anywhere needs.
constexpr int mostRounds = 60;
/// The hold needs the rest of the requests.
constexpr double shareOfRequests = 0.7;

/// Its stated window, or else what the headers suggest. Zero if they give no time at all.
Duration periodOf(const QuotaTrack& track)
{
    const auto known = track.advertised();
    return track.first().window || (known && track.first().refills)
               ? refillTime(known.value_or(KnownLimit()).loosest)
               : track.longestReset();
}

/// People choose whole seconds, so a range that holds just one need not be as narrow.
bool isPinned(Range window)
{
    return spreadOf(window) <= (std::floor(window.high) == std::ceil(window.low)
                                    ? widestWindowSpread
                                    : wantedWindowSpread);
}

/// A rounded reset that is this short says too little of a period, as it is all that a bucket
/// shows.
constexpr Duration shortestTellingReset = 5s;

/// For a quota that never refused: by how it rose or, failing that, by the server's word.
std::optional<ProbedLimit> untestedLimitOf(const QuotaTrack& track, QuotaFit fit, bool isDoubted)
{
    // One that was out of reach has not been studied, but may have been seen to rise.
    if (!isDoubted && track.hasRisen())
        fit.update(track);
    if (!fit.empty() && track.hasRisen() && isPinned(fit.window()))
        return fit.limit(track);
    const auto reset = track.first().reset.value_or(0s);
    const bool tellsPeriod =
        track.first().window || reset % 1s != 0s || reset >= shortestTellingReset;
    return tellsPeriod && !isDoubted ? advertisedLimitOf(track) : std::nullopt;
}

/// Whether the order of its readings may be in doubt, so that no story need fit though they are
/// true.
bool isBlurred(const QuotaTrack& track)
{
    constexpr int latenciesInPeriod = 10;
    return std::ranges::any_of(track.readings(), [&](const QuotaReading& seen) {
        return latenciesInPeriod * (seen.ended - seen.sent) >
               std::max<Duration>(periodOf(track), 1s);
    });
}

double callsIn(const QuotaTrack& track)
{
    return std::floor(track.capacity() / track.cost());
}

} // namespace

void SurveyStage::handleReply(const Attempt& attempt, const Reply& reply)
{
    log_.add(attempt, reply.signals);
    VolleyStage::handleReply(attempt, reply);
}

bool SurveyStage::review(const Situation& situation, ProbeFindings& findings)
{
    findings.stage = ProbeStage::Survey;
    if (!std::exchange(hasBegun_, true)) {
        send(situation.start, 1, demand_);
        return true;
    }
    const auto& tracks = log_.tracks();
    studies_.resize(tracks.size());
    std::optional<std::size_t> slowest;
    for (std::size_t quota = 0; quota < tracks.size(); ++quota) {
        if (!isWithinReach(quota, situation.budget))
            continue;
        study(quota, situation);
        // Spending the slowest quota takes the quicker ones through many windows.
        if (!studies_[quota].isSettled && !studies_[quota].isGivenUp &&
            (!slowest || periodOf(tracks[quota]) > periodOf(tracks[*slowest])))
            slowest = quota;
    }
    if (slowest && !situation.isOver && !log_.sawOtherLimit() && ++rounds_ <= mostRounds) {
        focus_ = *slowest;
        round_ = roundFor(focus_, situation.start);
        excess_ = 1;
        if (sendNext(situation.start))
            return true;
    }
    conclude(findings);
    return false;
}

bool SurveyStage::isWithinReach(std::size_t quota, const ProbeBudget& budget) const
{
    const auto& track = log_.tracks()[quota];
    const auto& settings = budget.settings();
    if (track.refusals() > 0)
        return true;
    const double seconds = toSeconds(periodOf(track));
    const auto allows = [&](const QuotaTrack& other) {
        const double period = toSeconds(periodOf(other));
        const double refills = period > 0 ? std::max(std::round(seconds / period), 1.0) : 1;
        return &other == &track || callsIn(other) * refills >= callsIn(track);
    };
    return isWorthWaitingFor(periodOf(track), settings) &&
           track.room() < shareOfRequests * settings.maxRequests &&
           (seconds == 0 || callsIn(track) < settings.maxRate.perSecond * std::max(seconds, 1.0)) &&
           std::ranges::all_of(log_.tracks(), allows);
}

void SurveyStage::study(std::size_t quota, const Situation& situation)
{
    auto& [fit, since, overdrafts, isSettled, isGivenUp] = studies_[quota];
    const auto& track = log_.tracks()[quota];
    // One reply would fit nearly every limiter.
    if (isGivenUp || rounds_ == 0)
        return;
    fit.update(track);
    const auto watched = toSeconds(situation.start - track.readings().front().sent);
    const bool isTested =
        track.refusals() > 0 && track.hasRisen() && !fit.empty() &&
        (!fit.mayRefillSmoothly() || watched >= leastWatchInWindows * fit.window().low);
    isGivenUp = fit.empty() || track.refusals() > mostRefusals ||
                (!fit.heedsResets() && isBlurred(track)) ||
                (overdrafts >= mostOverdrafts && track.refusals() == 0);
    if (isGivenUp || !isTested) {
        isSettled = false;
        return;
    }
    const auto patience = fromSeconds(patienceInWindows * fit.window().low) + patienceBeyond;
    const auto waited = situation.start - since.value_or(situation.start);
    const double spread = spreadOf(fit.window());
    const bool isLastChance = waited > 2 * patience || situation.isOver;
    isSettled = (isPinned(fit.window()) && (fit.hasOneAlgorithm() || waited > patience)) ||
                (spread <= widestWindowSpread && isLastChance);
    isGivenUp = !isSettled && waited > 4 * patience;
}

SurveyStage::Round SurveyStage::roundFor(std::size_t quota, Instant now)
{
    const auto& track = log_.tracks()[quota];
    auto& study = studies_[quota];
    study.since = study.since.value_or(now);
    // What is kept back must be spendable at once, whatever the other quotas say.
    const double smallest = callsIn(*std::ranges::min_element(log_.tracks(), {}, callsIn));
    const auto reserve = std::min(2 * peeksInRound, static_cast<std::uint32_t>(smallest / 2));
    const bool isOverdrawn = track.refusals() > 0;
    // A full bucket hides its rate, so a quota is watched from near empty.
    const bool mustDraw =
        study.fit.empty() || study.fit.mayRefillSmoothly() || (!isOverdrawn && !track.hasRisen());
    if (mustDraw && track.room() > reserve + 1 + 2 * refilledUnseen())
        return {.drawTo = reserve};
    if (study.fit.empty())
        return {.peeks = {now}};

    const auto rises = study.fit.rises();
    if (!isOverdrawn && isPinned(study.fit.window()) &&
        (track.hasRisen() || rises.back() - rises.front() <= risesAgreeWithin)) {
        ++study.overdrafts;
        // Just before the rise, a refusal also shows that it comes no sooner.
        return {.overdrawAt = track.hasRisen() ? now : rises.front() - overdraftLead};
    }
    Round round;
    const auto peeks = std::min(peeksInRound, track.room() > 0 ? track.room() - 1 : 0);
    // A kind of limiter with few survivors would otherwise never be aimed at.
    if (peeks > 0 && rises[rises.size() / (peeks + 1)] - rises.front() > risesAgreeWithin)
        return {.peeks = {rises.front() + (rises[rises.size() / (peeks + 1)] - rises.front()) / 2}};
    // Of two requests some time apart, a window forgets both at once, and a log does not.
    if (peeks > 1 && !study.fit.hasOneAlgorithm() && rises.front() > now)
        round.peeks.push_back(now + (rises.front() - now) / 2);
    for (std::size_t peek = round.peeks.size() + 1; peek <= peeks; ++peek) {
        if (const auto at = rises[rises.size() * peek / (peeks + 1)]; at < rises.back())
            round.peeks.push_back(at);
    }
    round.peeks.erase(std::unique(round.peeks.begin(), round.peeks.end()), round.peeks.end());
    if (round.peeks.empty() || rises.back() - rises.front() <= risesAgreeWithin)
        round.peeks.push_back(
            std::max(rises.back() + riseLag, track.room() == 0 ? track.roomAt() : now));
    return round;
}

void SurveyStage::handleVolley(std::span<const Attempt> attempts)
{
    // A second reply shows what a call costs, and what a reset means.
    const auto& tracks = log_.tracks();
    const auto hasRoom = [](const QuotaTrack& track) { return track.room() > 1; };
    if (studies_.empty() && !tracks.empty() && tracks.front().readings().size() == 1 &&
        std::ranges::all_of(tracks, hasRoom))
        send(attempts.back().ended(), 1, demand_);
    if (studies_.empty() || log_.sawOtherLimit())
        return;
    if (attempts.size() > roomBefore_)
        excess_ *= 2;
    if (round_.drawTo || round_.overdrawAt)
        volleySize_ = std::min(2 * volleySize_, largestVolley);
    else if (focus().hasJustRisen())
        round_.peeks.clear();
    if (countOf(attempts, Outcome::Success) + countOf(attempts, Outcome::Throttled) > 0)
        sendNext(attempts.back().ended());
}

bool SurveyStage::sendNext(Instant now)
{
    const auto room = roomBefore_ = focus().room();
    if (round_.drawTo && room > *round_.drawTo) {
        // What comes back while a distant server answers would keep a draw going for ever.
        if (const auto wanted = room - *round_.drawTo; sendWithinOthers(now, wanted) == wanted)
            round_.drawTo = countless;
    } else if (!round_.peeks.empty()) {
        sendWithinOthers(std::max(now, round_.peeks.front()), 1);
        round_.peeks.pop_front();
    } else if (round_.overdrawAt && focus().refusals() == 0 && excess_ <= largestExcess) {
        sendWithinOthers(std::max(now, *round_.overdrawAt), room + refilledUnseen() + excess_);
    }
    return hasMoreToSend();
}

/// What a smooth refill has added since the last answer left the server.
std::size_t SurveyStage::refilledUnseen() const
{
    const auto& fit = studies_[focus_].fit;
    if (fit.empty() || !fit.mayRefillSmoothly())
        return 0;
    const auto last = focus().readings().back();
    return static_cast<std::size_t>(
        callsIn(focus()) * std::min(toSeconds(last.ended - last.sent) / fit.window().high, 1.0));
}

std::size_t SurveyStage::sendWithinOthers(Instant at, std::size_t count)
{
    count = std::min(count, volleySize_);
    for (const auto& other : log_.tracks()) {
        if (&other == &focus())
            continue;
        // A quota that is spent on the way gets its test there and then.
        if (other.room() == 0 && (other.refusals() > 0 || !round_.drawTo))
            at = std::max(at, other.roomAt());
        count = std::min<std::size_t>(count, std::max(other.room(), 1U));
    }
    send(at, count, demand_);
    return count;
}

void SurveyStage::conclude(ProbeFindings& findings) const
{
    for (std::size_t quota = 0; quota < studies_.size(); ++quota) {
        const auto& track = log_.tracks()[quota];
        const auto& study = studies_[quota];
        if (study.isSettled)
            findings.limits.push_back(study.fit.limit(track));
        else if (const auto untested = untestedLimitOf(track, study.fit, study.isGivenUp))
            findings.advertised.push_back(*untested);
        if (study.isSettled ||
            (study.isGivenUp && study.fit.empty() && !log_.sawOtherLimit() && !isBlurred(track)))
            findings.quotasAreTrue = study.isSettled && findings.quotasAreTrue != false;
    }
    findings.incomplete = log_.sawOtherLimit() && !findings.limits.empty();
}

} // namespace ratescope
