#include "core/export/code/PolicyCode.h"

#include "core/export/code/CodeParts.h"
#include "core/profile/Requests.h"
#include "core/secrets/Selection.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

std::string commentOn(const std::vector<std::string>& notes, std::string_view marker)
{
    if (notes.empty())
        return {};
    auto comment = fmt::format("{0}\n{0} Where this differs from the profile:\n", marker);
    for (const auto& note : notes)
        comment += fmt::format("{} - {}\n", marker, note);
    return comment;
}

} // namespace

ExportedCode exportCode(Profile profile, CodeTarget target, const TemplateSource& templates)
{
    constexpr auto files = names("fetch.js", "apps-script.js", "requests.py", "k6.js");
    checkRequests(profile.requests);
    const auto job = requestsInJob(profile.requests);
    ExportedCode code;
    const auto pacing = takePacing(profile, job.front(), target, code.notes);
    profile = withOnlyRequest(std::move(profile), job.front());
    std::ranges::move(fitToTarget(profile, target), std::back_inserter(code.notes));
    if (job.size() > 1)
        code.notes.insert(
            code.notes.begin(),
            fmt::format("requests: of the job's {}, only {} is here, and every call makes it. "
                        "`ratescope export --only NAME` gives another.",
                        job.size(), profile.requests.front().name));
    auto request = outlineOf(profile, AsParts::OnlyWithFiles);
    // Each call gets a key of its own in place of the profile's.
    if (profile.policy.writes == WriteRetries::WithKey && isWriteMethod(request.method))
        request.removeHeader(profile.policy.idempotencyHeader);
    Slots slots;
    slots.flag("request", fitToTarget(request, target));
    code.notes.insert(code.notes.end(), request.notes.begin(), request.notes.end());

    fillPolicy(slots, profile.policy, target);
    fillRedirects(slots, profile.connection.redirects);
    fillLimits(slots, pacing, target);
    fillRequest(slots, request, target,
                std::ranges::any_of(pacing.costs, [](const auto& cost) { return !cost.second; }));
    if (target == CodeTarget::K6)
        fillK6Options(slots, profile);
    slots.set("notes", commentOn(code.notes, target == CodeTarget::Python ? "#" : "//"));
    code.text = slots.filled(templates, files[static_cast<std::size_t>(target)]);
    return code;
}

} // namespace ratescope
