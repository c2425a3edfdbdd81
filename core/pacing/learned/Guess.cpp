#include "core/pacing/learned/Guess.h"

#include "core/algorithms/Description.h"

#include <limits>

namespace ratescope::learned {
namespace {

constexpr double chanceOfWrongHint = 0.05;
/// That a request arrived up to three times its slack from when it should have.
constexpr double chanceOfBadTiming = 0.2;
constexpr int widestSlacks = 3;
/// That a refusal came within the slack of there being room, or of all of it being back.
constexpr double chanceOfCloseCall = 0.3;
constexpr double chanceOfBlink = 0.03;
/// That a limit on concurrency lets one too many through; and how often in a row it may do so.
constexpr double chanceOfLuck = 0.9;
constexpr int longestLuck = 20;
/// That a request which no limit covers is refused.
constexpr double chanceOfStrayRefusal = 1e-4;

/// Latency may vary for reasons that the limiter never sees, so no margin begins above this share
/// of a window.
constexpr double dearestMargin = 0.03;
/// Where room keeps until it is taken, a wider margin is free: this share of a request's time.
constexpr double freeMargin = 0.15;
/// A window on the clock ends no later for being entered late, so its room keeps for this share.
constexpr double keptOnClock = 0.3;
/// The range of capacities is asked at this many points.
constexpr int levels = 3;
/// A lock-out has no latest end, so the most careful point has it over with this chance.
constexpr double surestEnd = 0.9;
/// Unless a reply shows it sooner.
constexpr int latenciesUntilPlaceIsFree = 3;

} // namespace

Guess::Guess(const Shape& shape)
    : shape(shape), meter_(shape), hasRate_(hasRate(shape.spec.algorithm)),
      refillsSmoothly_(descriptionOf(shape.spec.algorithm).refillsSmoothly && !shape.spec.step),
      resetsAtOnce_(descriptionOf(shape.spec.algorithm).resetsAtOnce()),
      limitsConcurrency_(ratescope::limitsConcurrency(shape.spec.algorithm))
{
    if (shape.penalty != Penalty::None)
        lockOut_.emplace(shape.penalty);
}

double Guess::rate(Duration latency) const
{
    if (hasRate_)
        return shape.spec.rate.perSecond;
    const auto period = limitsConcurrency_ ? std::max<Duration>(latency, 1us) : shape.spec.window;
    return threshold_.low() / toSeconds(period);
}

int Guess::lockOuts() const
{
    const bool knowsCapacity = threshold_.high() <= 2 * threshold_.low() && !isStrained();
    return lockOut_ && knowsCapacity ? lockOut_->count() : 0;
}

double Guess::needAt(Instant at, const Mark& mark) const
{
    return mark.amount + (limitsConcurrency_ ? mark.inFlight : meter_.usage(at));
}

double Guess::chanceOfRefusal(const Mark& mark) const
{
    if (mark.amount == 0)
        return 0;
    if (lockOut_ && lockOut_->mayHoldAt(mark.at))
        return 1;
    return 1 - threshold_.chanceOfRoom(needAt(mark.at - mark.slack, mark) + mark.closeAfter);
}

Duration Guess::marginFor(const Question& question) const
{
    const double perSecond = rate(question.latency);
    const double capacity = threshold_.low();
    double margin = std::min(toSeconds(question.slack), dearestMargin * capacity / perSecond) +
                    toSeconds(question.slack) * std::min(mistimed_, 2 * widestSlacks) / 2;
    if (refillsSmoothly_)
        margin += freeMargin * std::clamp((capacity - question.amount) / 3, 0.0, question.amount) /
                  perSecond;
    return Duration(static_cast<Duration::rep>(margin * 1e6) + 1);
}

bool Guess::addOpenings(const Question& question, double weight, Outlook& outlook) const
{
    const auto& [from, amount, pending, pendingSince, inFlight, slack, latency] = question;
    if (amount == 0 || threshold_.low() == 0) {
        outlook.add({.at = from, .weight = weight, .share = 0, .fullAt = never, .jumps = true});
        return true;
    }
    const auto margin = marginFor(question);
    const auto asked = from - margin;
    const double used = limitsConcurrency_ ? inFlight : meter_.usage(asked) + pending;
    const auto emptyAt = limitsConcurrency_ ? never : meter_.fallsTo(0, asked) + margin;
    const bool locked = lockOut_ && lockOut_->isUnderWay();
    const double spread = threshold_.high() - threshold_.low();
    const bool isSharp = !locked && spread <= (hasRate_ || shape.measure.unit ? amount / 4 : 1);
    const int count = isSharp ? 1 : levels;

    // Within a wide range, one request beyond what has been seen to fit is a small risk.
    const double room = isSharp || locked ? 0 : threshold_.chanceOfRoom(used + amount);
    const double roomNow = room < 1 ? room : 0;

    bool settled = !limitsConcurrency_;
    for (int level = 0; level < count + (roomNow > 0 ? 1 : 0); ++level) {
        const double doubt = level == count ? 1 - roomNow / 2 : (1 - roomNow) * level / levels;
        const double capacity = level == 0 ? threshold_.low() : threshold_.quantile(doubt);
        const double spare = capacity - amount + 1e-6;
        Opening opening{.at = from,
                        .weight = weight * (level == count ? roomNow : (1 - roomNow) / count),
                        .share = std::min(std::max(capacity - used, amount) / capacity, 1.0),
                        .fullAt = emptyAt,
                        .jumps = resetsAtOnce_ || limitsConcurrency_,
                        .penalty = lockOut_ && !locked ? toSeconds(lockOut_->shortest()) : 0};
        if (used > spare) {
            if (limitsConcurrency_) {
                opening.at += latenciesUntilPlaceIsFree * (latency + slack);
            } else if (pending == 0 || pending <= spare) {
                opening.at = meter_.fallsTo(std::max(spare - pending, 0.0), asked) + margin;
            } else {
                // What is pending fills it alone.
                opening.at = pendingSince + fromSeconds(threshold_.low() / rate(latency)) + margin;
                settled = false;
            }
        }
        if (resetsAtOnce_ && shape.spec.alignment == Alignment::Clock && opening.at > from) {
            opening.share = 0;
            opening.fullAt = opening.at + scaled(shape.spec.window, keptOnClock);
        }
        if (locked)
            opening.at = std::max(opening.at, lockOut_->endsBy(surestEnd - doubt) + margin);
        outlook.add(opening);
    }
    return settled;
}

double Guess::observe(const Mark& mark, double excuse)
{
    double likelihood = 1;
    if (mark.amount == 0) {
        lastClaim_ = 0;
        strays_ += mark.said.refused() && excuse < chanceOfStrayRefusal ? 1 : 0;
        likelihood = mark.said.refused() ? std::max(excuse, chanceOfStrayRefusal) : 1;
    } else if (mark.said.admission == Admission::Unknown) {
        meter_.charge(mark.at, mark.amount);
    } else {
        threshold_.handleRequest(mark.amount);
        likelihood = limitsConcurrency_    ? sawInFlight(mark, excuse)
                     : mark.said.refused() ? sawRefusal(mark, excuse)
                                           : sawSuccess(mark);
    }
    if (likelihood != 1)
        score += std::log(likelihood);
    return likelihood;
}

/// A request is in progress for only part of its time in flight. So a refusal is proof of too many,
/// while a success may be luck.
double Guess::sawInFlight(const Mark& mark, double excuse)
{
    const double need = needAt(mark.at, mark);
    if (!mark.said.refused()) {
        if (!threshold_.cannotHold(need))
            return threshold_.sawRoom(need);
        if (++lucky_ < longestLuck)
            return chanceOfLuck;
        lucky_ = 0;
        return threshold_.sawRoom(threshold_.high());
    }
    lucky_ = 0;
    lastClaim_ = mark.inFlight > 0 && agreesWithHint(mark) ? need : 0;
    if (excuse >= goodExcuse || lastClaim_ == 0) {
        strays_ += excuse < chanceOfStrayRefusal ? 1 : 0;
        return std::max(excuse, chanceOfStrayRefusal);
    }
    if (!threshold_.surelyHolds(need))
        return threshold_.sawNoRoom(need, excuse);
    const double overrun = threshold_.low() - need;
    threshold_.doubt(need);
    return chanceOfLuck / (1 + overrun);
}

double Guess::sawSuccess(const Mark& mark)
{
    double likelihood = lockOut_ ? lockOut_->sawOpen(mark) : 1;
    const double left = mark.said.left ? std::max(*mark.said.left - mark.closeBefore, 0.0) : 0;
    const double need = needAt(mark.at, mark) + left;
    auto arrival = mark.at;
    // Evidence is read in its most lenient way, as plans are made in their most careful.
    if (!threshold_.surelyHolds(need)) {
        const double ifLate = needAt(mark.at + mark.slack, mark) + left;
        if (!refillsSmoothly_ && ifLate < need && threshold_.cannotHold(need))
            arrival += mark.slack;
        const bool mistimed =
            threshold_.cannotHold(ifLate) &&
            !threshold_.cannotHold(needAt(mark.at + widestSlacks * mark.slack, mark) + left);
        likelihood *= mistimed ? chanceOfBadTiming : threshold_.sawRoom(ifLate);
    }
    // Counts of costs are often rounded.
    if (mark.said.left)
        likelihood *= sawNoRoom(mark, *mark.said.left + std::max(mark.amount / 4, 1.0), 0);
    meter_.charge(arrival, mark.amount);
    return likelihood * weighHint(mark);
}

double Guess::sawRefusal(const Mark& mark, double excuse)
{
    const bool excused = excuse >= goodExcuse;
    if (lockOut_ && lockOut_->mayHoldAt(mark.at)) {
        lastClaim_ = std::numeric_limits<double>::infinity();
        return excused ? 1 : lockOut_->sawShut(mark);
    }
    const bool fitsHint = lockOut_ || shape.spec.countsRefusals || agreesWithHint(mark);
    lastClaim_ = fitsHint ? needAt(mark.at - mark.slack, mark) + mark.closeAfter : 0;
    if (excused || (!fitsHint && excuse > chanceOfWrongHint)) {
        const double likelihood = std::max(excuse, fitsHint ? chanceOfRefusal(mark) : 0);
        if (shape.spec.countsRefusals)
            meter_.charge(mark.at, mark.amount);
        return likelihood;
    }

    const double likelihood = sawNoRoom(mark, 0, excuse);
    if (shape.spec.countsRefusals)
        meter_.charge(mark.at, mark.amount);
    if (threshold_.surelyHolds(lastClaim_) && likelihood == excuse)
        return likelihood;
    if (lockOut_)
        return likelihood * lockOut_->begin(mark);
    return likelihood * weighHint(mark);
}

double Guess::sawNoRoom(const Mark& mark, double beyond, double excuse)
{
    const double extra = beyond + mark.closeAfter;
    const double need = needAt(mark.at - mark.slack, mark) + extra;
    if (const double most =
            needAt(mark.at - widestSlacks * mark.slack, mark) + mark.closeBefore + extra;
        threshold_.surelyHolds(need) && !threshold_.surelyHolds(most)) {
        lastClaim_ = most;
        mistimed_ += mark.said.refused() ? 1 : 0;
        return std::max(chanceOfBadTiming * (1 - threshold_.chanceOfRoom(most)),
                        chanceOfStrayRefusal);
    }
    // A limit that refills within the slack would otherwise explain anything.
    double likelihood = 1;
    if (!threshold_.surelyHolds(need)) {
        if (refillsSmoothly_ &&
            meter_.usage(mark.at + widestSlacks * mark.slack) < mark.amount / 2 && !mark.said.left)
            likelihood = chanceOfBlink;
        else if (threshold_.surelyHolds(needAt(mark.at + mark.slack, mark) + extra))
            likelihood = chanceOfCloseCall;
    }
    return likelihood * threshold_.sawNoRoom(need, excuse);
}

double Guess::weighHint(const Mark& mark) const
{
    return agreesWithHint(mark) ? 1 : chanceOfWrongHint;
}

/// Servers hint at when the request would fit, or at when all of the limit is back.
bool Guess::agreesWithHint(const Mark& mark) const
{
    if (!mark.said.reopens)
        return true;
    const auto [earliest, latest] = *mark.said.reopens;
    if (limitsConcurrency_)
        return earliest <= mark.at + 1s;
    const auto emptyAt = meter_.fallsTo(0, mark.at);
    if (emptyAt >= earliest && emptyAt <= latest)
        return true;
    const auto fitsAt = [&](double capacity) {
        return meter_.fallsTo(std::max(capacity - mark.amount, 0.0), mark.at);
    };
    return fitsAt(threshold_.low()) >= earliest && fitsAt(threshold_.high()) <= latest;
}

} // namespace ratescope::learned
