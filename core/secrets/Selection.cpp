#include "core/secrets/Selection.h"

#include "core/base/Units.h"
#include "core/profile/Job.h"
#include "core/profile/Requests.h"
#include "core/request/Origin.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

std::string filledOrigin(const Request& request, const Variables& own, const Resolution& variables)
{
    return originIn(
        filledAsFarAsKnown(beforePath(trimmed(request.url)), own, [&](std::string_view name) {
            const auto value = variables.values.find(name);
            return value == variables.values.end() ? std::nullopt : std::optional(value->second);
        }));
}

Limits limitsOf(const Demand& demand, Limits limits)
{
    std::erase_if(limits, [&](const Limit& limit) { return !limit.covers(demand); });
    for (auto& limit : limits)
        limit.on.clear();
    return limits;
}

void keepLimitsOf(const Demand& demand, Profile& profile)
{
    if (const auto all = profile.demo.limits(); limitsOf(demand, all) != all)
        profile.demo.setLimits(limitsOf(demand, all));
    auto& simulated = profile.simulation.limit;
    if (simulated)
        simulated = limitsOf(demand, *simulated);
    if (simulated && simulated->empty())
        simulated.reset();
    if (profile.found.limit && limitsOf(demand, *profile.found.limit).empty())
        profile.found = {};
}

Profile aloneIn(Profile common, const Request& request, bool withAuth)
{
    common.requests = {request};
    common.requests.front().share = 1;
    if (!withAuth && common.auth.kind != AuthKind::None)
        common.auth = {};
    return common;
}

std::string filledCost(const std::string& unit, const std::string& text,
                       const Resolution& variables)
{
    const auto place = describeCost(unit);
    bool isSecret = false;
    const auto filled = substituted(text, Syntax::Plain, [&](std::string_view name) {
        if (isGenerated(name))
            throw InputError(place, referenceTo(name) + " is generated, and a cost must be known "
                                                        "before its call is made");
        const auto value = variables.values.find(name);
        if (value == variables.values.end())
            throw InputError(place, fmt::format("{} is not set; give it with --var {}=…, or as a "
                                                "column of the rows",
                                                referenceTo(name), name));
        isSecret |= variables.secret.contains(name);
        return value->second;
    });
    try {
        return formatNumber(parseCost(filled));
    } catch (const InputError& error) {
        if (filled == text)
            throw InputError(place, error.what());
        throw InputError(place, text + ": " + (isSecret ? "is not a number" : error.what()));
    }
}

} // namespace

std::vector<bool> carriesAuth(const Profile& profile, const Resolution& variables)
{
    std::vector<bool> carries(profile.requests.size());
    const auto* home = homeOfAuth(profile.requests);
    if (!home || profile.auth.kind == AuthKind::None)
        return carries;
    const auto own = ownVariables(profile);
    const auto origin = filledOrigin(*home, own, variables);
    for (std::size_t index = 0; index < carries.size(); ++index) {
        const auto& request = profile.requests[index];
        carries[index] = request.authUse == AuthUse::SameOrigin
                             ? filledOrigin(request, own, variables) == origin
                             : request.authUse == AuthUse::Always;
    }
    return carries;
}

std::string noteOnAuth(const Profile& profile, const Resolution& variables)
{
    const auto carries = carriesAuth(profile, variables);
    std::vector<std::string_view> without;
    for (const auto index : requestsInJob(profile.requests)) {
        if (!carries[index] && profile.requests[index].authUse == AuthUse::SameOrigin)
            without.push_back(profile.requests[index].name);
    }
    if (without.empty() || profile.auth.kind == AuthKind::None)
        return {};
    return fmt::format("The auth belongs to the origin of {}, so it is not sent with {}. To send "
                       "it, give a request \"auth\": \"always\".",
                       homeOfAuth(profile.requests)->name, fmt::join(without, ", "));
}

Profile withOnlyRequest(Profile profile, std::size_t index, const Resolution& variables)
{
    const bool carries = carriesAuth(profile, variables)[index];
    const auto requests = std::exchange(profile.requests, {});
    if (requests.size() > 1)
        keepLimitsOf({.names = namesOfRequest(requests[index])}, profile);
    return aloneIn(std::move(profile), requests[index], carries);
}

Profile withOriginOnly(Profile profile, const Resolution& variables)
{
    checkRequests(profile.requests);
    const auto own = ownVariables(profile);
    const auto job = requestsInJob(profile.requests);
    const auto& first = profile.requests[job.front()];
    const auto origin = filledOrigin(first, own, variables);
    for (const auto index : job) {
        if (filledOrigin(profile.requests[index], own, variables) != origin)
            throw InputError(fmt::format("this profile's requests go to several origins. Choose "
                                         "one, as with --only {}",
                                         first.name));
    }
    // A variable's name has a letter case, and may stand for a secret, so it stays as it is.
    const auto written = beforePath(trimmed(first.url));
    Request bare{.url = isDemoTarget(origin) || variablesIn(written).empty()
                            ? origin
                            : withoutUser(written)};
    bare.costs = first.costs;
    std::erase_if(bare.costs, [](const auto& cost) { return !variablesIn(cost.second).empty(); });

    profile.requests = {std::move(bare)};
    profile.caption.clear();
    profile.auth = {};
    profile.connection.clientCertificateFile.clear();
    profile.connection.clientKeyFile.clear();
    profile.traffic = {};
    profile.simulation = {};
    profile.found = {};
    return profile;
}

std::vector<Profile> eachRequestAlone(Profile profile)
{
    const auto carries = carriesAuth(profile);
    const auto requests = std::exchange(profile.requests, {});
    std::vector<Profile> each;
    for (const auto index : requestsInJob(requests))
        each.push_back(aloneIn(profile, requests[index], carries[index]));
    return each;
}

void fillCosts(Profile& profile, const Resolution& variables)
{
    const auto isColumn = [&](const std::string& name) { return variables.columns.contains(name); };
    for (const auto index : requestsInJob(profile.requests)) {
        auto& request = profile.requests[index];
        inRequest(profile.requests, index, [&] {
            for (auto& [unit, text] : request.costs) {
                if (std::ranges::none_of(variablesIn(text), isColumn))
                    text = filledCost(unit, text, variables);
            }
        });
    }
}

} // namespace ratescope
