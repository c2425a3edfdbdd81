#include "core/provenance/Provenance.h"

#include "core/base/Text.h"
#include "core/profile/Requests.h"
#include "core/request/Encoding.h"
#include "core/request/Origin.h"

#include <boost/crc.hpp>
#include <fmt/format.h>

#include <numeric>

namespace ratescope {
namespace {

/// Stands for any secret: a new key does not make a new request, and the old one must not be kept.
constexpr std::string_view anySecret = "{{}}";

/// The request's URL with its credentials out, and each other variable filled in that is known.
std::string publicUrl(const Profile& profile, const Request& request, const Resolution& outside)
{
    const auto bare = withoutSecrets({.requests = {{.url = request.url}},
                                      .variables = profile.variables,
                                      .environments = profile.environments,
                                      .environment = profile.environment,
                                      .secrets = profile.secrets});
    const auto secret = secretVariables(bare);
    const auto fromOutside = [&](std::string_view name) -> std::optional<std::string> {
        if (secret.contains(name) || outside.secret.contains(name))
            return std::string(anySecret);
        // A value that the profile builds from others is rebuilt here, as one may be a secret.
        if (const auto source = outside.sources.find(name);
            source != outside.sources.end() && source->second != Source::Profile)
            return outside.values.at(source->first);
        return std::nullopt;
    };
    return std::string(
        trimmed(filledAsFarAsKnown(bare.requests.front().url, ownVariables(bare), fromOutside)));
}

std::string requestLine(const Profile& profile, const Request& request)
{
    const auto url = publicUrl(profile, request, {});
    const auto resource = url.substr(0, url.find('#')).substr(beforePath(url).size());
    return fmt::format("{} {}{}{}", uppered(trimmed(request.method)), originIn(url),
                       resource.starts_with('?') ? "/" : "", resource == "/" ? "" : resource);
}

std::string fingerprintOf(std::string_view text)
{
    boost::crc_32_type sum;
    sum.process_bytes(text.data(), text.size());
    return fmt::format("{:08x}", sum.checksum());
}

/// What stands for an origin that may not be kept.
std::string markOf(const std::string& origin)
{
    return origin.starts_with('#') ? origin : "#" + fingerprintOf(origin);
}

using Places = std::vector<std::size_t>;

Provenance provenanceOfSome(const Profile& profile, const Places& places,
                            const Resolution& variables)
{
    std::string lines;
    std::set<std::string> origins;
    for (const auto index : places) {
        lines += requestLine(profile, profile.requests[index]);
        origins.insert(originIn(publicUrl(profile, profile.requests[index], variables)));
    }
    const bool isKnown = origins.size() == 1 && origins.begin()->find("{{") == std::string::npos;
    return {.origin = isKnown ? *origins.begin() : "", .request = fingerprintOf(lines)};
}

FoundLimit foundLimitFor(const Profile& profile, Resolution variables)
{
    // A long host name from outside is taken for a secret. Here it is only compared, never kept.
    variables.secret.clear();
    const auto& found = profile.found;
    const auto job = requestsInJob(profile.requests);
    const auto wasMeasuredOn = [&](const Places& places) {
        return isSameTarget(found.measuredOn, provenanceOfSome(profile, places, variables));
    };
    if (found.measuredOn.request.empty() || (job.size() > 1 && wasMeasuredOn(job)))
        return found;
    // What holds for all the requests together holds for any few of them.
    Places all(profile.requests.size());
    std::iota(all.begin(), all.end(), 0);
    if (all.size() > 1 && wasMeasuredOn(all))
        return found;

    // Requests that differ only in body or headers look alike, and then the name decides.
    const Request* measured = nullptr;
    bool isAmbiguous = false;
    for (std::size_t index = 0; index < profile.requests.size(); ++index) {
        const auto& request = profile.requests[index];
        if (!wasMeasuredOn({index}))
            continue;
        isAmbiguous = std::exchange(measured, &request) != nullptr;
        if (found.limit && scopedTo(found, request.name) == found) {
            isAmbiguous = false;
            break;
        }
    }
    if (!measured || isAmbiguous || measured->share == 0) {
        const auto origin = provenanceOfSome(profile, job, variables).origin;
        const bool isSameOrigin = isSameTarget({found.measuredOn.origin}, {origin});
        return isSameOrigin ? typedPartOf(found) : FoundLimit();
    }
    return scopedTo(found, profile.requests.size() > 1 ? measured->name : "");
}

} // namespace

Provenance provenanceOf(const Profile& profile, const Resolution& variables)
{
    const auto job = requestsInJob(profile.requests);
    auto provenance = provenanceOfSome(profile, job, variables);
    if (provenance.origin.empty() && !variables.secret.empty()) {
        auto revealed = variables;
        revealed.secret.clear();
        if (const auto origin = provenanceOfSome(profile, job, revealed).origin; !origin.empty())
            provenance.origin = markOf(origin);
    }
    return provenance;
}

bool isSameTarget(const Provenance& a, const Provenance& b)
{
    return a.request == b.request &&
           (a.origin.empty() || b.origin.empty() || markOf(a.origin) == markOf(b.origin));
}

bool areOneSubject(const Profile& a, const Profile& b)
{
    const auto job = requestsInJob(a.requests);
    const auto hasLineOfA = [&](const Request& request) {
        return requestLine(b, request) == requestLine(a, a.requests[job.front()]);
    };
    // A run of one request, such as a probe, belongs to the job that has it.
    return a.name == b.name &&
           (job.size() == 1 ? std::ranges::any_of(b.requests, hasLineOfA)
                            : provenanceOf(a).request == provenanceOf(b).request);
}

std::string describeTarget(const Profile& profile)
{
    constexpr std::size_t longest = 120;
    const auto job = requestsInJob(profile.requests);
    const auto line =
        printable(requestLine(profile, profile.requests[job.empty() ? 0 : job.front()]));
    return shortened(line, longest) +
           (job.size() > 1 ? " and " + counted(job.size() - 1, "other request") : "");
}

FoundLimit scopedTo(FoundLimit found, const std::string& request)
{
    for (auto* limits : {&found.limit, &found.tightest, &found.loosest}) {
        if (!*limits)
            continue;
        for (auto& limit : **limits) {
            if (limit.source != LimitSource::Typed)
                limit.on = request.empty() ? std::vector<std::string>() : std::vector{request};
        }
    }
    return found;
}

FoundLimit ownFoundLimit(const Profile& profile)
{
    return foundLimitFor(profile, {});
}

void settleFoundLimit(Profile& profile, const Resolution& variables)
{
    profile.found = foundLimitFor(profile, variables);
    if (profile.found != ownFoundLimit(profile))
        profile.found.measuredOn = provenanceOf(profile);
}

} // namespace ratescope
