#include "core/provenance/OwnLimits.h"

#include "core/base/Units.h"
#include "core/limits/LimitText.h"
#include "core/profile/Job.h"
#include "core/profile/Requests.h"
#include "core/provenance/Provenance.h"

namespace ratescope {
namespace {

/// With the advertised ones that a probe put to the test.
std::vector<KnownLimit> measuredAmong(std::vector<KnownLimit> limits)
{
    std::erase_if(limits, [](const KnownLimit& known) {
        return known.limit.source != LimitSource::Measured && !known.limit.tested;
    });
    return limits;
}

} // namespace

std::vector<KnownLimit> limitsHeldBy(Profile profile, const FoundLimit& found,
                                     const Resolution& variables)
{
    profile.found = found;
    settleFoundLimit(profile, variables);
    return knownLimitsIn(profile.found);
}

void setOwnLimits(Profile& profile, const std::vector<KnownLimit>& limits,
                  const Resolution& variables)
{
    // The probe's summary and latency are kept for as long as all that it measured is.
    const auto measured = measuredAmong(limits);
    const bool keepsProbe =
        !measured.empty() &&
        measured == measuredAmong(limitsHeldBy(profile, profile.found, variables));
    auto found = keepsProbe ? profile.found : FoundLimit();
    setKnownLimits(found, limits);
    // Limits of several requests belong to the job as a whole.
    if (!limits.empty() && (!keepsProbe || limitsHeldBy(profile, found, variables) != limits))
        found.measuredOn = provenanceOf(profile, variables);
    profile.found = std::move(found);
}

std::vector<KnownLimit> withAdopted(std::vector<KnownLimit> own, KnownLimit advertised)
{
    auto& fresh = advertised.limit;
    const auto accountsForIt = [&](const KnownLimit& known) {
        const auto& on = known.limit.on;
        return areOneLimit(known.limit, fresh) &&
               (on.empty() || std::ranges::find_first_of(on, fresh.on) != on.end());
    };
    if (std::ranges::any_of(own, accountsForIt))
        return own;
    for (auto& known : own) {
        auto& limit = known.limit;
        if (limit.source == fresh.source && limit.name == fresh.name && limit.unit == fresh.unit &&
            limit.rule == fresh.rule) {
            limit.on.insert(limit.on.end(), fresh.on.begin(), fresh.on.end());
            return own;
        }
    }
    const auto nameOfKnown = [](const KnownLimit& known) { return known.limit.name; };
    if (std::ranges::count(own, fresh.name, nameOfKnown) > 0)
        fresh.name.clear();
    own.push_back(std::move(advertised));
    return own;
}

void adoptCosts(Profile& profile, const Limit& adopted, const Amounts& stated)
{
    const auto cost = amountIn(stated, adopted.unit);
    if (!cost || costUnitsOf(profile.requests).size() >= maxCostUnits)
        return;
    for (auto& request : profile.requests) {
        if (adopted.covers({.names = namesOfRequest(request)}))
            request.costs.try_emplace(adopted.unit, formatNumber(*cost));
    }
}

std::vector<KnownLimit> takenOver(const Profile& profile)
{
    auto limits = tightestLimitsIn(profile.found);
    for (auto& limit : limits) {
        std::erase_if(limit.on, [&](const std::string& name) {
            return std::ranges::count(profile.requests, name, &Request::name) == 0;
        });
    }
    return typedLimits(formatLimits(limits));
}

std::vector<KnownLimit> typedLimits(std::string_view text)
{
    std::vector<KnownLimit> limits;
    for (auto limit : parseLimits(text)) {
        limit.source = LimitSource::Typed;
        limit.tested.reset();
        limits.push_back({limit});
    }
    return limits;
}

std::string textToEdit(Limit limit)
{
    limit.source.reset();
    limit.tested.reset();
    return formatLimit(limit);
}

} // namespace ratescope
