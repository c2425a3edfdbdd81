#include "core/import/CurlBody.h"

#include "core/import/Pattern.h"
#include "core/import/Readers.h"
#include "core/request/Encoding.h"

#include <fmt/format.h>

namespace ratescope {

std::optional<std::string> curlUrlEncoded(std::string_view argument)
{
    static const Pattern space("%20");
    static const Pattern encodedReference(R"(%7B%7B([\w.-]+)%7D%7D)");
    static const Pattern encodedGenerated(R"(%7B%7B%24(\w+)%7D%7D)");
    const auto equals = argument.find('=');
    if (equals == std::string_view::npos && argument.find('@') != std::string_view::npos)
        return std::nullopt;
    const auto name =
        argument.substr(0, equals == std::string_view::npos || equals == 0 ? 0 : equals + 1);
    const auto value = space.replacedIn(percentEncoded(argument.substr(equals + 1)), "+");
    return std::string(name) +
           encodedGenerated.replacedIn(encodedReference.replacedIn(value, "{{\\1}}"), "{{$\\1}}");
}

bool CurlBody::add(const CurlOption& option)
{
    const auto& [name, value] = option;
    if (name == "data-raw") {
        addData(value);
    } else if (name == "data" || name == "data-ascii" || name == "data-binary" || name == "json") {
        isJson_ |= name == "json";
        addDataOrFile(option);
    } else if (name == "data-urlencode") {
        if (const auto encoded = curlUrlEncoded(value))
            addData(*encoded);
        else
            addNote(notes_,
                    "--data-urlencode from a file was left out; paste its text into the body.");
    } else if (name == "form" || name == "form-string") {
        addPart(option);
    } else if (name == "upload-file") {
        isUpload_ = true;
        addDataOrFile({"data-binary", "@" + value});
    } else {
        return false;
    }
    return true;
}

void CurlBody::addData(std::string_view data, std::string_view separator)
{
    if (!data_)
        data_.emplace();
    data_->append(data_->empty() ? "" : separator).append(data);
}

void CurlBody::addDataOrFile(const CurlOption& option)
{
    const std::string_view separator = option.name == "json" ? "" : "&";
    if (!option.value.starts_with('@'))
        return addData(option.value, separator);

    const bool dropsLineBreaks = option.name == "data" || option.name == "data-ascii";
    const auto path = option.value == "@-" ? command_.inputFile : option.value.substr(1);
    if (path.empty()) {
        auto input = command_.input.value_or("");
        if (!command_.input)
            addNote(notes_, "The body comes from another command, which was not run; paste it in.");
        std::erase_if(input, [&](char c) { return dropsLineBreaks && (c == '\n' || c == '\r'); });
        return addData(input, separator);
    }
    if (!file_.empty())
        addNote(notes_, "A body can come from one file only, so the last was kept.");
    if (dropsLineBreaks)
        addNote(notes_,
                "The body's file is sent as it is, where curl -d leaves out its line breaks.");
    file_ = path;
}

void CurlBody::addPart(const CurlOption& option)
{
    static const Pattern quoted(R"re("((?:[^"\\]|\\.)*)")re");
    static const Pattern escape(R"(\\(["\\]))");
    static const Pattern bare(R"(([^;]*))");
    static const Pattern type(R"(; *type=([^;]*(?:; *charset=[^;]*)?))");
    const auto equals = option.value.find('=');
    if (equals == std::string::npos)
        throw InputError("--" + option.name, "needs NAME=VALUE");
    Field part{option.value.substr(0, equals), option.value.substr(equals + 1)};
    if (option.name == "form") {
        auto rest = std::string_view(option.value).substr(equals + 1);
        part.isFile = rest.starts_with('@') || rest.starts_with('<');
        if (rest.starts_with('<'))
            addNote(notes_,
                    "A form field read from a file with < is sent as an upload of that file.");
        rest.remove_prefix(part.isFile ? 1 : 0);
        if (quoted.take(rest, &part.value))
            part.value = escape.replacedIn(part.value, "\\1");
        else if (bare.take(rest, &part.value))
            part.value = std::string(trimmed(part.value));
        if (!type.occursIn(rest, &part.contentType) && part.isFile)
            part.contentType = typeOfUpload(part.value);
        if (!type.replacedIn(std::string(rest), "").empty())
            addNote(notes_, "Of what follows a ; in --form, only type= was carried over.");
    }
    parts_.push_back(std::move(part));
}

void CurlBody::applyTo(Request& request, bool inQuery) const
{
    const bool hasData = data_ || !file_.empty();
    if (!parts_.empty()) {
        if (hasData)
            throw InputError("--form and --data cannot be used together");
        request.method = "POST";
        request.body = {.kind = BodyKind::Multipart, .fields = parts_};
        return;
    }
    if (!hasData)
        return;
    if (isJson_) {
        addHeaderIfAbsent(request, "Content-Type", "application/json");
        addHeaderIfAbsent(request, "Accept", "application/json");
    }
    if (inQuery && !isUpload_) {
        if (!file_.empty())
            addNote(notes_, "With --get, data from a file was left out; add it to the URL.");
        return appendToQuery(request.url, data_.value_or(""));
    }

    request.method = isUpload_ ? "PUT" : "POST";
    if (isUpload_ && request.url.ends_with('/'))
        request.url += percentEncoded(fileNameOf(file_));
    if (!isUpload_)
        addHeaderIfAbsent(request, "Content-Type", "application/x-www-form-urlencoded");
    if (file_.empty())
        return setTextBody(request, data_.value_or(""));
    if (data_)
        addNote(notes_, "A body is either a file or text, so only the file was kept.");
    request.body = {.kind = BodyKind::File, .file = file_};
}

} // namespace ratescope
