#include "core/pacing/learned/LockOut.h"

#include "core/pacing/learned/Spans.h"

namespace ratescope::learned {

Instant LockOut::endsBy(double chance) const
{
    const double wanted = chance * spansBetween(shortest_, longest_);
    for (const auto& [length, share] : roundSpans) {
        if (length > shortest_ && length < longest_ && spansBetween(shortest_, length) >= wanted)
            return since_ + length;
    }
    return since_ + (longest_ < forever ? longest_ : 2 * shortest_);
}

double LockOut::begin(const Mark& refusal)
{
    since_ = refusal.at;
    ++count_;
    return heedHint(refusal);
}

double LockOut::sawShut(const Mark& refusal)
{
    const double likelihood = narrow(refusal.at - since_ - refusal.slack, forever);
    since_ = restarts_ ? refusal.at : since_;
    return likelihood * heedHint(refusal);
}

double LockOut::sawOpen(const Mark& success)
{
    // One that left together with the refused one may have overtaken it.
    if (!isUnderWay() || success.at - since_ <= 2 * success.slack)
        return 1;
    const auto lasted = success.at + success.slack - since_;
    since_ = never;
    return narrow(0s, lasted);
}

double LockOut::heedHint(const Mark& refusal)
{
    const auto& reopens = refusal.said.reopens;
    const auto slack = 2 * refusal.slack;
    return reopens ? narrow(reopens->earliest - since_ - slack, reopens->latest - since_ + slack)
                   : 1;
}

double LockOut::narrow(Duration shortest, Duration longest)
{
    constexpr double chanceOfContradiction = 1e-4;
    shortest = std::max(shortest, shortest_);
    longest = std::min(longest, longest_);
    if (shortest >= longest)
        return chanceOfContradiction;
    if (shortest == shortest_ && longest == longest_)
        return 1;
    const double before = spansBetween(shortest_, longest_);
    shortest_ = shortest;
    longest_ = longest;
    return std::max(spansBetween(shortest_, longest_) / before, chanceOfContradiction);
}

} // namespace ratescope::learned
