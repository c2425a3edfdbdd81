#include "core/probe/stages/JobStage.h"

#include "core/limits/KnownLimit.h"

namespace ratescope {
namespace {

void addOnce(std::vector<std::string>& names, const std::string& name)
{
    if (std::ranges::find(names, name) == names.end())
        names.push_back(name);
}

} // namespace

bool JobStage::review(const Situation& situation, ProbeFindings& findings)
{
    bool goesOn = false;
    while (!goesOn) {
        if (!stages_.empty())
            goesOn = reviewRequest(situation);
        else if (!sharing_.empty())
            goesOn = reviewSharing(situation);
        else if (begun_ < requests_.size() && !situation.isOver)
            beginRequest(situation);
        else
            break;
    }
    publish(findings);
    return goesOn;
}

void JobStage::beginRequest(const Situation& situation)
{
    const auto& request = requests_[begun_++];
    own_ = {};
    for (auto found : job_.limits) {
        if (!found.limit.covers(*request.demand))
            continue;
        if (!found.limit.unit.empty())
            found.costPerCall =
                amountIn(request.demand->costs, found.limit.unit).value_or(found.costPerCall);
        found.limit.on.clear();
        own_.limits.push_back(found);
    }
    stages_ = makeStages_(request, !own_.limits.empty());
    firstAttempt_ = situation.attempts.size();
    start_ = restedAt(situation, job_.limits);
}

bool JobStage::reviewRequest(Situation situation)
{
    auto& attempts = situation.attempts;
    attempts.erase(attempts.begin(), attempts.begin() + static_cast<std::ptrdiff_t>(firstAttempt_));
    situation.start = std::max(situation.start, start_);
    if (attempts.empty())
        situation.hintEnd.reset();
    while (!stages_.empty() && (!stages_.front()->review(situation, own_) || situation.isOver))
        stages_.erase(stages_.begin());
    if (stages_.empty())
        endRequest();
    return !stages_.empty();
}

void JobStage::endRequest()
{
    const auto& demand = requests_[begun_ - 1].demand;
    const auto& name = demand->names.front();
    std::vector<SharingStage::Request> others;
    for (const auto& other : requests_) {
        if (other.demand != demand)
            others.push_back(other.demand);
    }
    for (auto found : own_.limits) {
        const auto isKnown = [&](const ProbedLimit& known) {
            return known.limit.covers(*demand) && areOneLimit(known.limit, found.limit) &&
                   known.capacity.overlaps(found.capacity);
        };
        if (std::ranges::any_of(job_.limits, isKnown))
            continue;
        found.limit.on = {name};
        sharing_.push_back(std::make_shared<SharingStage>(job_.limits.size(), demand, others));
        job_.limits.push_back(found);
    }
    for (const auto& found : own_.advertised) {
        // Whether the others share it is not known, so the cautious reading is that they do.
        const auto known =
            std::ranges::find(job_.advertised, found.limit.rule,
                              [](const ProbedLimit& other) { return other.limit.rule; });
        addOnce((known != job_.advertised.end() ? *known : job_.advertised.emplace_back(found))
                    .limit.on,
                name);
    }
    if (own_.incomplete || own_.limits.empty())
        addOnce(job_.unmeasured, name);
    // What is said of the hold must be true of every request.
    if (begun_ == 1 || !own_.held || (job_.held && own_.held->length < job_.held->length))
        job_.held = own_.held;
    if (own_.quotasAreTrue)
        job_.quotasAreTrue = *own_.quotasAreTrue && job_.quotasAreTrue != false;
    job_.incomplete |= own_.incomplete;
}

bool JobStage::reviewSharing(const Situation& situation)
{
    if (sharing_.front()->review(situation, job_) && !situation.isOver)
        return true;
    for (const auto& request : sharing_.front()->undecided())
        addOnce(job_.unmeasured, request->names.front());
    sharing_.erase(sharing_.begin());
    return false;
}

void JobStage::publish(ProbeFindings& findings) const
{
    findings = own_;
    if (stages_.empty()) {
        findings.stage = ProbeStage::Coverage;
        findings.held = job_.held;
        findings.incomplete = job_.incomplete;
    }
    findings.limits = job_.limits;
    findings.advertised = job_.advertised;
    findings.quotasAreTrue = job_.quotasAreTrue;
    findings.unmeasured = job_.unmeasured;
    for (const auto& request : std::span(requests_).subspan(begun_))
        addOnce(findings.unmeasured, request.demand->names.front());

    for (auto* limits : {&findings.limits, &findings.advertised}) {
        for (auto& found : *limits) {
            double share = 0;
            for (const auto& request : requests_)
                share += found.limit.covers(*request.demand) ? request.share : 0;
            // So that the sustained rate counts the job's calls, of which only some are covered.
            found.costPerCall *= share;
            if (found.limit.on.size() == requests_.size())
                found.limit.on.clear();
        }
    }
}

} // namespace ratescope
