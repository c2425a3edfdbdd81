#include "core/probe/stages/Headroom.h"

namespace ratescope {
namespace {

/// Covers coarse clocks, and the error in a limit that was measured.
constexpr double caution = 1.05;

Limits cautious(Limits limits)
{
    for (auto& limit : limits) {
        auto& rule = limit.rule;
        // Where the server's windows and steps begin is not known.
        if (hasWindow(rule.algorithm))
            rule.algorithm = strictestAlgorithm;
        rule.window = scaled(rule.window, caution);
        rule.rate.perSecond /= caution;
        limit = {.rule = rule, .unit = limit.unit, .on = limit.on};
    }
    return limits;
}

} // namespace

Headroom::Headroom(Limits limits, std::shared_ptr<const Demand> demand)
    : limits_(cautious(std::move(limits))), demand_(std::move(demand))
{
}

Headroom::Opening Headroom::next(Instant now, std::size_t wanted) const
{
    const auto at = limits_.opensAt(std::max(now, latest_), *demand_);
    for (std::size_t index = 0; index < limits_.limits().size(); ++index) {
        const auto& limit = limits_.limits()[index];
        if (const double amount = limit.amountFor(*demand_); limit.covers(*demand_) && amount > 0)
            wanted = std::min(wanted, static_cast<std::size_t>(
                                          limits_.stateOf(index, at, amount).remaining / amount));
    }
    return {at, std::max<std::size_t>(wanted, 1)};
}

Instant Headroom::opensFor(Instant now, std::size_t calls) const
{
    now = std::max(now, latest_);
    Duration wait{};
    for (std::size_t index = 0; index < limits_.limits().size(); ++index) {
        const auto& limit = limits_.limits()[index];
        const double amount = limit.amountFor(*demand_) * static_cast<double>(calls);
        if (limit.covers(*demand_))
            wait = std::max(
                wait,
                limits_.stateOf(index, now, std::min<double>(amount, limit.rule.capacity)).retryIn);
    }
    return now + wait;
}

void Headroom::handleAttempts(std::span<const Attempt> attempts, Counted counted)
{
    for (const auto& attempt : attempts) {
        // It may have reached the server as late as its answer came.
        latest_ = std::max(latest_, attempt.ended());
        if (attempt.outcome == Outcome::Throttled && counted == Counted::Unrefused)
            continue;
        // What the server took sooner than these limits would is counted all the same.
        latest_ = limits_.opensAt(latest_, *demand_);
        limits_.release(limits_.judge(latest_, *demand_));
    }
}

} // namespace ratescope
