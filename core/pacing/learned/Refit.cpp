#include "core/pacing/learned/Refit.h"

#include "core/base/Random.h"

namespace ratescope::learned {
namespace {

/// The chance that an API has one more limit that the job meets.
constexpr double chanceOfAnotherLimit = 0.4;
/// While limits are sought one by one, the chance that one not yet found explains a refusal.
constexpr double excuseOfUnfound = 0.1;

using Stack = std::vector<Fit>;

double evidenceOf(const Stack& stack)
{
    double evidence = 0;
    for (const auto& fit : stack)
        evidence += fit.evidence + std::log(chanceOfAnotherLimit);
    return evidence;
}

class StackSearch {
public:
    explicit StackSearch(const RefitInput& input)
        : input_(input), marks_(input.ledgers.front().marks), random_(input.seed),
          search_(input.ledgers, random_)
    {
        for (const auto& shapes : input.survivors)
            survivors_.insert(survivors_.end(), shapes.begin(), shapes.end());
    }

    RefitResult run()
    {
        auto best = input_.survivors.size() > 1 ? sameLimits() : oneLimit();
        const auto consider = [&](Stack other) {
            if (evidenceOf(other) > evidenceOf(best))
                best = std::move(other);
        };
        const auto isStrained = [&] { return std::ranges::any_of(best, &Fit::strained); };
        if (input_.survivors.size() > 1 && isStrained())
            consider(oneLimit());
        // Each takes the refusals that it explains best, and leaves the rest to the next.
        Stack found;
        while (found.size() + 1 < input_.mostLimits && best.size() >= found.size() + 1 &&
               (isStrained() || (input_.surprised && found.empty() && best.size() == 1))) {
            found.push_back(search_.fit(excuses(found, found.size(), excuseOfUnfound), survivors_,
                                        input_.work));
            consider(withOneMore(found));
        }
        return {std::move(best), search_.work()};
    }

private:
    /// By mark, the chance that a limit of the stack other than `but` refused.
    std::vector<double> excuses(const Stack& stack, std::size_t but, double atLeast) const
    {
        std::vector<double> excuses(marks_.size());
        for (std::size_t index = 0; index < marks_.size(); ++index) {
            if (!marks_[index].said.refused())
                continue;
            double excuse = marks_[index].said.excuse;
            for (std::size_t limit = 0; limit < stack.size(); ++limit)
                excuse = limit == but ? excuse : eitherOf(excuse, stack[limit].blame[index]);
            excuses[index] = std::max(excuse, atLeast);
        }
        return excuses;
    }

    Stack oneLimit()
    {
        Stack stack;
        stack.push_back(search_.fit(excuses(stack, 0, 0), survivors_, input_.work));
        return stack;
    }

    Stack sameLimits()
    {
        Stack stack;
        for (const auto& shapes : input_.survivors)
            stack.push_back(search_.fit(excuses(stack, stack.size(), excuseOfUnfound), shapes, 0));
        for (std::size_t limit = 0; limit < stack.size(); ++limit)
            stack[limit] = search_.fit(excuses(stack, limit, 0), input_.survivors[limit],
                                       input_.work / std::ssize(stack));
        // One that is to blame for nothing has outlived its use.
        for (auto fit = stack.begin(); fit != stack.end() && stack.size() > 1;)
            fit = std::ranges::max(fit->blame) == 0 ? stack.erase(fit) : fit + 1;
        return stack;
    }

    Stack withOneMore(const Stack& found)
    {
        Stack stack;
        for (const auto& fit : found)
            stack.push_back({.blame = fit.blame});
        stack.push_back(search_.fit(excuses(stack, stack.size(), 0), survivors_, input_.work));
        for (std::size_t limit = 0; limit < found.size(); ++limit)
            stack[limit] = search_.fit(excuses(stack, limit, 0), found[limit].shapes(), 0);
        return stack;
    }

    const RefitInput& input_;
    const std::vector<Mark>& marks_;
    std::vector<Shape> survivors_;
    Random random_;
    ShapeSearch search_;
};

} // namespace

RefitResult refit(const RefitInput& input)
{
    return StackSearch(input).run();
}

} // namespace ratescope::learned
