#include "core/export/code/PolicyCode.h"

#include "core/export/code/CodeParts.h"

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

/// Parts go by number: notes become comments, which a name could break out of.
void noteWhatK6Drops(std::vector<std::string>& notes, const RequestOutline& request)
{
    std::set<std::string_view> seen;
    for (std::size_t number = 1; number <= request.parts.size(); ++number) {
        const auto& field = request.parts[number - 1].field;
        if (!seen.insert(field.name).second)
            notes.push_back(fmt::format(
                "request.body: k6 sends only the last part named like part {}.", number));
        if (!field.isFile && !field.contentType.empty())
            notes.push_back(
                fmt::format("request.body: k6 sends part {} without its type.", number));
    }
}

} // namespace

ExportedCode exportCode(Profile profile, CodeTarget target, const TemplateSource& templates)
{
    constexpr auto files = names("fetch.js", "apps-script.js", "requests.py", "k6.js");
    ExportedCode code{.notes = fitToTarget(profile, target)};
    const auto request = outlineOf(profile, AsParts::OnlyWithFiles);
    code.notes.insert(code.notes.end(), request.notes.begin(), request.notes.end());
    const bool sendsBody =
        target == CodeTarget::K6 ||
        (request.parts.empty() && (request.bodyFile.empty() || target != CodeTarget::AppsScript));
    if (!sendsBody)
        code.notes.emplace_back("request.body: the request at the end has none; pass your own.");
    if (target == CodeTarget::K6)
        noteWhatK6Drops(code.notes, request);

    Slots slots;
    fillPolicy(slots, profile.policy, target);
    fillRequest(slots, request, target);
    if (target == CodeTarget::K6)
        fillK6Options(slots, profile);
    slots.set("notes", commentOn(code.notes, target == CodeTarget::Python ? "#" : "//"));
    code.text = slots.filled(templates, files[static_cast<std::size_t>(target)]);
    return code;
}

} // namespace ratescope
