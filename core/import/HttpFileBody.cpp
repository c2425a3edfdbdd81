#include "core/import/HttpFileBody.h"

#include "core/import/Pattern.h"
#include "core/import/Readers.h"

namespace ratescope {
namespace {

/// The path in "< ./file", or nothing for any other text.
std::optional<std::string> includedFile(std::string_view text, Notes& notes)
{
    static const Pattern include(R"(<(@\S*)? +([^\n]+))");
    std::string fillsVariables;
    std::string path;
    if (!include.matches(trimmed(text), &fillsVariables, &path))
        return std::nullopt;
    if (!fillsVariables.empty())
        addNote(notes, "The body's file is sent as it is: variables in it are not filled in.");
    return path;
}

/// Takes off the scripts and redirections that JetBrains IDEs put after a body, and comments.
std::string_view withoutTrailer(std::string_view text, Notes& notes)
{
    static const Pattern handler(R"((?:> +(?:\{%|\S+\.js)|>>!? +\S|<> +\S).*)");
    std::size_t end = 0;
    for (auto rest = text; !rest.empty();) {
        const auto start = text.size() - rest.size();
        const auto line = takeLine(rest);
        if (handler.matches(line)) {
            addNote(notes, "What is done with the response was left out.");
            break;
        }
        const bool isComment = line.starts_with("# ") || line.starts_with("//");
        if (!trimmed(line).empty() && !isComment)
            end = start + line.size();
    }
    text = text.substr(0, end);
    return text.substr(std::min(text.find_first_not_of('\n'), text.size()));
}

Fields partsOf(std::string_view text, const std::string& boundary, Notes& notes)
{
    static const Pattern name(R"re((?i)^content-disposition:.*[; ]name="?([^";]*))re");
    static const Pattern type(R"((?i)^content-type: *(.*))");
    Fields parts;
    bool inHeaders = false;
    while (!text.empty()) {
        const auto line = takeLine(text);
        if (trimmed(line) == "--" + boundary + "--")
            break;
        if (trimmed(line) == "--" + boundary) {
            parts.emplace_back();
            inHeaders = true;
        } else if (inHeaders) {
            name.occursIn(line, &parts.back().name);
            type.occursIn(trimmed(line), &parts.back().contentType);
            inHeaders = !trimmed(line).empty();
        } else if (!parts.empty()) {
            parts.back().value.append(line).append("\n");
        }
    }
    for (auto& part : parts) {
        const auto file = includedFile(part.value, notes);
        part.isFile = file.has_value();
        part.value = file.value_or(part.value.substr(0, part.value.size() - 1));
    }
    return parts;
}

} // namespace

void readHttpFileBody(std::string_view text, ImportedRequest& imported)
{
    static const Pattern multipart(R"re((?i)multipart/form-data.*boundary="?([^";]+))re");
    static const Pattern formGap(R"(\s*(&)\s*| +(=) +)");
    static const Pattern graphQl(R"((?s)(.*?)(?:\n\s*\n(\{\s*".*))?)");
    static const Pattern innerInclude(R"((?m)^< +\S)");
    auto& request = imported.profile.request;
    text = withoutTrailer(text, imported.notes);
    const bool isGraphQl =
        std::erase_if(request.headers,
                      [](const Field& header) {
                          return equalsIgnoringCase(header.name, "x-request-type") &&
                                 equalsIgnoringCase(header.value, "graphql");
                      }) > 0 ||
        request.method == "GRAPHQL";
    if (text.empty())
        return;

    const auto* header = findField(request.headers, "content-type");
    const auto type = header ? header->value : "";
    if (const auto file = includedFile(text, imported.notes)) {
        request.body = {.kind = BodyKind::File, .file = *file};
    } else if (std::string query, variables;
               isGraphQl && graphQl.matches(text, &query, &variables)) {
        request.method = "POST";
        request.body = {BodyKind::Json, graphQlBody(query, variables)};
    } else if (std::string boundary; multipart.occursIn(type, &boundary)) {
        request.body = {.kind = BodyKind::Multipart,
                        .fields = partsOf(text, boundary, imported.notes)};
    } else if (containsIgnoringCase(type, "x-www-form-urlencoded")) {
        setTextBody(request, formGap.replacedIn(std::string(text), "\\1\\2"));
    } else {
        if (innerInclude.occursIn(text))
            addNote(imported.notes, "A file named in the middle of the body was kept as text.");
        setTextBody(request, std::string(text));
    }
}

} // namespace ratescope
