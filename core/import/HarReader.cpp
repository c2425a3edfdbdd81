#include "core/import/Pattern.h"
#include "core/import/Readers.h"
#include "core/request/Encoding.h"
#include "core/request/References.h"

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

/// HAR lets any object have a comment, and a tool's own keys behind an underscore.
void passOverAnnotations(const JsonView& object)
{
    for (const auto& [key, value] : object.members()) {
        if (key == "comment" || key.starts_with('_'))
            value.read();
    }
}

Field harField(const JsonView& pair)
{
    passOverAnnotations(pair);
    return {pair.text("name"), pair.text("value")};
}

Fields harFields(const std::vector<JsonView>& pairs)
{
    Fields fields;
    std::ranges::transform(pairs, std::back_inserter(fields), harField);
    return fields;
}

/// Some tools write parameters as they were sent and others decode them, and HAR does not say
/// which.
bool areEncodedAlready(const Fields& parameters, Notes& notes)
{
    static const Pattern encoded(R"((?:[\w.~*!'()+,:/-]|%[[:xdigit:]]{2})*)");
    bool hasEscape = false;
    for (const auto& parameter : parameters) {
        if (!encoded.matches(parameter.name) || !encoded.matches(parameter.value))
            return false;
        hasEscape |= (parameter.name + parameter.value).find('%') != std::string::npos;
    }
    if (hasEscape)
        addNote(notes, "The parameters look percent-encoded already, and are sent as they are.");
    return hasEscape;
}

std::string joinedParameters(const Fields& parameters, bool areEncoded)
{
    std::vector<std::string> pairs;
    for (const auto& parameter : parameters)
        pairs.push_back(areEncoded ? parameter.name + "=" + parameter.value
                                   : percentEncoded(parameter.name) + "=" +
                                         percentEncoded(parameter.value));
    return fmt::format("{}", fmt::join(pairs, "&"));
}

void readHarHeaders(const JsonView& source, Request& request)
{
    request.headers = harFields(source.list("headers"));
    std::erase_if(request.headers,
                  [&](const Field& header) { return isDerivedHeader(header, request.url); });
    std::vector<std::string> cookies;
    for (const auto& cookie : source.list("cookies")) {
        cookies.push_back(cookie.text("name") + "=" + cookie.text("value"));
        // The rest says when a browser would send it.
        cookie.read();
    }
    addHeaderIfAbsent(request, "Cookie", fmt::format("{}", fmt::join(cookies, "; ")));
}

Field harPart(const JsonView& parameter, Notes& notes)
{
    auto part = harField(parameter);
    part.contentType = parameter.text("contentType");
    const auto file = parameter.text("fileName");
    if (file.empty())
        return part;
    // Chrome writes this word in place of a file's bytes.
    if (part.value.empty() || part.value == "(binary)") {
        part.isFile = true;
        part.value = file;
        addNote(notes, "HAR names an uploaded file but not its folder. Check the path.");
    } else {
        part.fileName = file;
    }
    return part;
}

void readHarBody(const JsonView& data, ImportedRequest& imported)
{
    auto& request = imported.profile.requests.front();
    passOverAnnotations(data);
    const auto type = data.text("mimeType");
    const bool isMultipart = containsIgnoringCase(type, "multipart/");
    if (auto text = data.text("text"); !text.empty()) {
        // They say the same as the text.
        data.passOver({"params"});
        if (data["encoding"].peek() == "base64" && data.text("encoding") == "base64")
            text = base64Decoded(text).value_or(text);
        if (isMultipart && text.find("filename=") != std::string::npos)
            addNote(imported.notes,
                    "Browsers leave the bytes of uploaded files out of HAR. Check the body.");
        addHeaderIfAbsent(request, "Content-Type", type);
        setTextBody(request, std::move(text));
        return sendUntypedUnlessTyped(request);
    }

    const auto parameters = data.list("params");
    if (parameters.empty())
        return;
    if (isMultipart) {
        request.body.kind = BodyKind::Multipart;
        for (const auto& parameter : parameters)
            request.body.fields.push_back(harPart(parameter, imported.notes));
    } else if (auto fields = harFields(parameters); areEncodedAlready(fields, imported.notes)) {
        addHeaderIfAbsent(request, "Content-Type", "application/x-www-form-urlencoded");
        setTextBody(request, joinedParameters(fields, true));
    } else {
        request.body = {.kind = BodyKind::Form, .fields = std::move(fields)};
    }
}

/// HAR has no variables, so what looks like one is text.
void keepBracesAsText(Profile& profile)
{
    forEachTemplate(profile, [&](std::string& text, Syntax) {
        const auto written = std::exchange(text, {});
        std::size_t copied = 0;
        for (const auto& reference : referencesIn(written)) {
            text.append(written, copied, reference.start - copied)
                .append(rawReferenceTo(bracesVariable));
            copied = reference.start + openingBraces.size();
            profile.variables.emplace(bracesVariable, openingBraces);
        }
        text.append(written, copied);
    });
}

ImportedRequest readHarRequest(const JsonView& source)
{
    static const Pattern web(R"((?i)^https?://)");
    ImportedRequest imported;
    auto& request = imported.profile.requests.front();
    request.url = trimmed(source.text("url"));
    if (!web.occursIn(request.url))
        throw InputError("it has no http or https URL");
    if (const auto method = source.text("method"); !method.empty())
        request.method = methodFrom(method, imported.notes);
    // Browsers write the query in both places, and some other tools only in the list.
    if (const auto query = harFields(source.list("queryString"));
        request.url.find('?') == std::string::npos)
        appendToQuery(request.url,
                      joinedParameters(query, areEncodedAlready(query, imported.notes)));
    readHarHeaders(source, request);
    readHarBody(source["postData"], imported);
    keepBracesAsText(imported.profile);
    const auto& bodySize = source["bodySize"].read();
    if (request.body.kind == BodyKind::None && bodySize.is_number() && bodySize > 0)
        addNote(imported.notes, "The request had a body that the file does not hold.");
    source.passOver({"httpVersion", "headersSize"});
    passOverAnnotations(source);
    source.noteUnread(imported.notes);
    return imported;
}

} // namespace

ImportResult readHar(const JsonView& log)
{
    ImportResult result;
    std::size_t number = 0;
    for (const auto& entry : log.list("entries")) {
        const auto source = entry["request"];
        if (!addRequestOrNote(result, fmt::format("Entry {}", ++number),
                              [&] { return readHarRequest(source); }))
            source.read();
        // These tell what came of the request.
        entry.passOver({"response", "startedDateTime", "time", "timings", "cache", "pageref",
                        "serverIPAddress", "connection"});
        passOverAnnotations(entry);
    }
    log.passOver({"version", "creator", "browser", "pages"});
    passOverAnnotations(log);
    log.noteUnread(result.notes);
    return result;
}

} // namespace ratescope
