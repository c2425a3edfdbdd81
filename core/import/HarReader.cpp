#include "core/import/Pattern.h"
#include "core/import/Readers.h"
#include "core/request/Encoding.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// HTTP/2's pseudo-headers and the like, which follow from the URL, the body and the connection.
bool isDerivedHeader(const Field& header, std::string_view url)
{
    const auto name = lowered(header.name);
    return name.starts_with(':') || name == "content-length" || name == "connection" ||
           (name == "host" && containsIgnoringCase(url, "//" + header.value));
}

void readHarHeaders(const Json& source, Request& request)
{
    for (const auto& entry : listAt(source, "headers")) {
        Field header{textAt(entry, "name"), textAt(entry, "value")};
        if (!isDerivedHeader(header, request.url))
            request.headers.push_back(std::move(header));
    }
    std::vector<std::string> cookies;
    for (const auto& cookie : listAt(source, "cookies"))
        cookies.push_back(textAt(cookie, "name") + "=" + textAt(cookie, "value"));
    addHeaderIfAbsent(request, "Cookie", fmt::format("{}", fmt::join(cookies, "; ")));
}

void readHarBody(const Json& data, ImportedRequest& imported)
{
    auto& request = imported.profile.request;
    const auto type = textAt(data, "mimeType");
    const auto& parameters = listAt(data, "params");
    auto text = textAt(data, "text");
    const bool isMultipart = containsIgnoringCase(type, "multipart/");
    if (text.empty() && parameters.empty())
        return;
    if (!text.empty()) {
        if (textAt(data, "encoding") == "base64")
            text = base64Decoded(text).value_or(text);
        if (isMultipart && text.find("filename=") != std::string::npos)
            addNote(imported.notes,
                    "Browsers leave the bytes of uploaded files out of HAR. Check the body.");
        addHeaderIfAbsent(request, "Content-Type", type);
        return setTextBody(request, std::move(text));
    }

    request.body.kind = isMultipart ? BodyKind::Multipart : BodyKind::Form;
    for (const auto& parameter : parameters) {
        Field field{textAt(parameter, "name"), textAt(parameter, "value")};
        if (const auto file = textAt(parameter, "fileName"); isMultipart && !file.empty()) {
            field = {field.name, file, true, true, textAt(parameter, "contentType")};
            addNote(imported.notes,
                    "HAR names an uploaded file but not its folder. Check the path.");
        }
        request.body.fields.push_back(std::move(field));
    }
}

ImportedRequest readHarRequest(const Json& source)
{
    ImportedRequest imported;
    auto& request = imported.profile.request;
    request.url = trimmed(textAt(source, "url"));
    if (const auto method = textAt(source, "method"); !method.empty())
        request.method = uppered(trimmed(method));
    // Browsers write the query in both places, and some other tools only in the list.
    if (request.url.find('?') == std::string::npos) {
        for (const auto& parameter : listAt(source, "queryString"))
            appendToQuery(request.url, percentEncoded(textAt(parameter, "name")) + "=" +
                                           percentEncoded(textAt(parameter, "value")));
    }
    readHarHeaders(source, request);
    readHarBody(member(source, "postData"), imported);
    const auto& bodySize = member(source, "bodySize");
    if (request.body.kind == BodyKind::None && bodySize.is_number() && bodySize > 0)
        addNote(imported.notes, "The request had a body that the file does not hold.");
    return imported;
}

} // namespace

ImportResult readHar(const Json& log)
{
    static const Pattern web(R"((?i)^\s*https?://)");
    ImportResult result;
    std::size_t number = 0;
    for (const auto& entry : listAt(log, "entries")) {
        const auto& source = member(entry, "request");
        const auto place = fmt::format("entry {}", ++number);
        if (web.occursIn(textAt(source, "url")))
            addRequest(result, inField(place, [&] { return readHarRequest(source); }));
        else
            addNote(result.notes,
                    capitalised(place) + " was left out: it has no http or https URL.");
    }
    return result;
}

} // namespace ratescope
