#include "core/pacing/learned/Learner.h"

namespace ratescope::learned {
namespace {

constexpr std::uint64_t mostSamplesKept = 30'000;
/// A belief is fitted anew when this little of it still stands.
constexpr double wornOut = 0.2;
/// A refusal that was thought less likely than this may come from a further limit.
constexpr double unexpected = 0.15;
/// One that has stood for so many requests keeps only its best guesses, which makes it cheap.
constexpr std::uint64_t longStanding = 600;
constexpr std::size_t guessesOfLongStanding = 4;
/// So many requests count when learning starts afresh.
constexpr std::uint64_t freshSamples = 200;
/// A request with no answer after so many latencies must not keep later ones from counting.
constexpr int latenciesUntilOverdue = 4;

} // namespace

Learner::Learner(double calls, std::optional<Measure> only) : budget_(calls)
{
    if (only)
        only_ = {.measure = *only};
}

bool Learner::addOpenings(std::size_t limit, const Load& load, const Timing& timing,
                          Outlook& outlook) const
{
    return beliefs_[limit].addOpenings(
        [&](const Measure& measure) {
            Question question{.from = history_[history_.end() - 1].at,
                              .amount = measure.amountOf(load),
                              .inFlight = inFlight_,
                              .slack = timing.slack(),
                              .latency = timing.latency()};
            for (auto number = history_.end(); number-- > settled_;) {
                const auto& sample = history_[number];
                question.pending += sample.said.refused() ? 0 : measure.amountOf(sample.load);
                question.pendingSince = sample.at;
            }
            return question;
        },
        outlook);
}

void Learner::handleSend(Instant now, std::uint32_t slot, const Load& load, const Timing& timing,
                         bool isGamble)
{
    if (slot >= numberBySlot_.size())
        numberBySlot_.resize(slot + 1);
    numberBySlot_[slot] = history_.end();
    if (history_.end() > history_.begin())
        now = std::max(now, history_[history_.end() - 1].at);
    history_.add({.at = now, .slack = timing.slack(), .load = load, .inFlight = inFlight_++});
    awaited_ = isGamble ? history_.end() : awaited_;
    budget_.handleRequest();
    settle(now, timing);
}

void Learner::handleReply(std::uint32_t slot, const Load& load, const Reply& reply,
                          const Said& said, const Timing& timing)
{
    if (!isInFlight(slot))
        handleSend(reply.sent, slot, load, timing, false);
    const auto number = std::exchange(numberBySlot_[slot], std::nullopt).value_or(0);
    --inFlight_;
    // Refusals before the first success are owed to requests that this job never saw.
    if (said.admission == Admission::Accepted && accepted_++ == 0)
        history_.dropBefore(std::min(settled_, number));
    if (number < history_.begin())
        return;
    auto& sample = history_[number];
    sample.answered = true;
    sample.said = said;
    sample.load = load;
    sample.slack = timing.slackOf(reply);

    const auto latency = reply.ended - reply.sent;
    allowForConnecting(number, latency);
    if (said.refused()) {
        ++revision_;
        budget_.handleRefusal();
        stale_ = stale_ || (number < settled_ && said.excuse < goodExcuse);
        awaited_ = std::max(awaited_, number + 1);
        // Where refusals come back quickly, whatever is still out from before was accepted.
        if (2 * latency < timing.latency())
            overtaken_ = std::max(overtaken_, number);
    }
    settle(reply.ended, timing);
}

/// The first request also had to open a connection, and the second shows how long that took.
void Learner::allowForConnecting(std::uint64_t number, Duration latency)
{
    if (number == 0)
        firstLatency_ = latency;
    if (number == 1 && history_.begin() == 0 && firstLatency_ > latency)
        history_[0].at = std::min(history_[0].at + firstLatency_ - latency, history_[1].at);
}

void Learner::handleAdvertised(const Quota& quota)
{
    if (!only_)
        return;
    only_->limit = quota.limit;
    only_->window = quota.window;
}

/// Meters cannot look back, so the last few milliseconds stay unobserved for plans to allow for.
void Learner::settle(Instant now, const Timing& timing)
{
    const auto overdue =
        std::min(latenciesUntilOverdue * (timing.latency() + timing.slack()), patience_);
    for (; settled_ < history_.end() && !fitting_; ++settled_) {
        const auto& sample = history_[settled_];
        const auto age = now - sample.at;
        const bool due = sample.answered ? settled_ < awaited_ || age >= timing.slack()
                                         : settled_ < overtaken_ || age > overdue;
        if (!due)
            break;
        observe(settled_);
    }
    if (settled_ - history_.begin() > mostSamplesKept)
        history_.dropBefore(settled_ - mostSamplesKept);
}

void Learner::observe(std::uint64_t number)
{
    if (beliefs_.empty())
        return;
    const auto markOf = [&](const Measure& measure) { return history_.markOf(number, measure); };
    const auto& said = history_[number].said;
    std::array<double, mostLimits> blame{};
    for (std::size_t index = 0; said.refused() && index < beliefs_.size(); ++index)
        blame[index] = beliefs_[index].chanceOfRefusal(markOf);

    double least = 1;
    for (std::size_t index = 0; index < beliefs_.size(); ++index) {
        auto& belief = beliefs_[index];
        double excuse = said.excuse;
        for (std::size_t other = 0; other < beliefs_.size(); ++other)
            excuse = other == index ? excuse : eitherOf(excuse, blame[other]);
        least = std::min(least, belief.observe(markOf, excuse));
        stale_ = stale_ || belief.support() < wornOut;
        if (sinceFit_ == longStanding)
            belief.keepOnly(guessesOfLongStanding);
    }
    surprised_ = surprised_ || (said.refused() && least < unexpected);
    ++sinceFit_;
    surprises_.handleRequest(said.refused(), least, limits_.front().capacity);
    if (said.refused() || least < 1 - Outlook::harmlessRisk)
        takeStock();
}

void Learner::startAfresh()
{
    surprises_.startAfresh(settled_ - std::min(settled_, freshSamples));
    stale_ = true;
}

bool Learner::needsRefit() const
{
    return !fitting_ && accepted_ > 0 && settled_ > history_.begin() && settled_ >= awaited_ &&
           (beliefs_.empty() || (stale_ && budget_.allowsFit()));
}

Thought Learner::startRefit(const Timing& timing)
{
    const auto change = surprises_.takeChange();
    if (change)
        history_.forgetBefore(*change, limits_.front().capacity);
    RefitInput input{
        .mostLimits = only_ ? 1 : mostLimits, .work = budget_.forSearch(), .seed = history_.end()};
    input.surprised = std::exchange(surprised_, false);
    meanAmounts_.clear();
    for (const auto& clues :
         only_ ? std::vector{*only_} : measuresWorthTrying(history_, settled_)) {
        input.ledgers.push_back(ledgerOf(history_, settled_, clues));
        meanAmounts_[clues.measure] = input.ledgers.back().meanAmount;
    }
    for (const auto& belief : beliefs_)
        input.survivors.push_back(change ? belief.shapesAsPrior() : belief.shapes());
    latency_ = timing.latency();
    stale_ = false;
    fitting_ = true;
    return [this, input = std::move(input)]() -> Insight {
        return [this, result = std::make_shared<RefitResult>(refit(input))](Instant /*now*/) {
            finishRefit(std::move(*result));
        };
    };
}

void Learner::finishRefit(RefitResult result)
{
    fitting_ = false;
    sinceFit_ = 0;
    const bool strained = std::ranges::any_of(result.limits, &Fit::strained);
    budget_.spend(result.work, strained);
    surprises_.handleFit(settled_, strained);
    beliefs_.clear();
    for (auto& fit : result.limits)
        beliefs_.emplace_back(std::move(fit.guesses));
    takeStock();
}

void Learner::takeStock()
{
    ++revision_;
    limits_.clear();
    patience_ = forever;
    for (const auto& belief : beliefs_) {
        const auto& limit = limits_.emplace_back(belief.gist(
            [&](const Measure& measure) { return meanAmounts_.at(measure); }, latency_));
        // What is pending counts in full, which must not last for much of a window.
        patience_ = std::min(patience_, fromSeconds(limit.gap * limit.capacity / 2) + 1ms);
    }
    const auto binding =
        std::ranges::max_element(limits_, {}, &BelievedLimit::gap) - limits_.begin();
    std::iter_swap(limits_.begin(), limits_.begin() + binding);
    std::iter_swap(beliefs_.begin(), beliefs_.begin() + binding);
}

} // namespace ratescope::learned
