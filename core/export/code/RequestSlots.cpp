#include "core/export/code/CodeParts.h"
#include "core/request/Encoding.h"
#include "core/request/References.h"
#include "core/request/WireRequest.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

namespace ratescope {
namespace {

/// How a language spells what a request needs. "{}" stands for the argument.
struct Dialect {
    const char* secret;
    const char* formEscaped;
    const char* unescaped;
    const char* jsonEscaped;
    const char* basicEncoded;
    const char* base64;
    /// Makes a header's value go out as UTF-8.
    const char* headerBytes;
    const char* call;
    const char* guid;
    const char* timestamp;
    const char* isoTimestamp;
    /// Takes the lowest, the highest, and how many numbers that makes.
    const char* randomInt;
    /// Of the lines inside the request's list of arguments.
    const char* indent;
    const char* step;
};

Dialect dialectOf(CodeTarget target)
{
    if (target == CodeTarget::Python)
        return {"os.environ[{}]",
                "quote({}, safe=\"\")",
                "unquote({})",
                "dumps({}, ensure_ascii=False)[1:-1]",
                "_basic_encoded({})",
                "base64.b64encode(({}).encode()).decode()",
                "({}).encode()",
                "str(call)",
                "str(uuid.uuid4())",
                "str(int(time.time()))",
                "time.strftime(\"%Y-%m-%dT%H:%M:%SZ\", time.gmtime())",
                "str(random.randint({0}, {1}))",
                "        ",
                "    "};
    Dialect script{"secret({})",
                   "encodeURIComponent({})",
                   "decodeURIComponent({})",
                   "JSON.stringify({}).slice(1, -1)",
                   "basicEncoded({})",
                   "Buffer.from({}).toString(\"base64\")",
                   "Buffer.from({}).toString(\"latin1\")",
                   "String(call)",
                   "crypto.randomUUID()",
                   "String(Math.floor(Date.now() / 1000))",
                   "new Date().toISOString()",
                   "String({0} + Math.floor(Math.random() * {2}))",
                   "    ",
                   "  "};
    if (target != CodeTarget::Fetch)
        script.headerBytes = "{}";
    if (target == CodeTarget::AppsScript) {
        script.base64 = "Utilities.base64Encode({}, Utilities.Charset.UTF_8)";
        script.guid = "Utilities.getUuid()";
    } else if (target == CodeTarget::K6) {
        script.base64 = "encoding.b64encode({})";
    }
    return script;
}

class RequestWriter {
public:
    RequestWriter(Slots& slots, CodeTarget target) : slots_(slots), dialect_(dialectOf(target)) {}

    std::string expression(const Pieces& pieces)
    {
        std::vector<std::string> terms;
        for (const auto& piece : pieces)
            terms.push_back(piece.isVariable ? escaped(valueOf(piece.text), piece.escape)
                                             : stringLiteral(piece.text));
        return fmt::format("{}", fmt::join(terms, " + "));
    }

    std::string headersOf(const RequestOutline& request, const Pieces& urlLogin)
    {
        std::vector<std::string> entries;
        for (const auto& [name, value] : request.headers) {
            const auto text = expression(value);
            const bool isAscii =
                std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
            entries.push_back(stringLiteral(name) + ": " +
                              (isAscii ? text : applied(dialect_.headerBytes, text)));
        }
        const auto addLogin = [&](const std::string& login) {
            entries.push_back(R"("Authorization": "Basic " + )" + base64Of(login));
        };
        if (request.basicAuth) {
            addLogin(expression(*request.basicAuth));
        } else if (!urlLogin.empty() && !request.hasHeader("authorization")) {
            slots_.flag("unescapes", true);
            addLogin(applied(dialect_.unescaped, expression(urlLogin)));
        }
        return objectOf(entries);
    }

    std::string objectOf(const std::vector<std::string>& entries) const
    {
        std::string text;
        for (const auto& entry : entries)
            text += fmt::format("\n{}{}{},", dialect_.indent, dialect_.step, entry);
        return entries.empty() ? "{}" : fmt::format("{{{}\n{}}}", text, dialect_.indent);
    }

    bool countsCalls() const { return countsCalls_; }

private:
    static std::string applied(const char* pattern, const std::string& argument)
    {
        return fmt::format(fmt::runtime(pattern), argument);
    }

    std::string base64Of(const std::string& text)
    {
        slots_.flag("base64", true);
        return applied(dialect_.base64, text);
    }

    std::string valueOf(const std::string& name)
    {
        countsCalls_ |= name == "$call";
        if (name == "$guid")
            slots_.flag("uuid", true);
        if (const auto range = randomRangeOf(name))
            return fmt::format(fmt::runtime(dialect_.randomInt), range->lowest, range->highest,
                               range->highest - range->lowest + 1);
        const Variables generated{{"$call", dialect_.call},
                                  {"$guid", dialect_.guid},
                                  {"$timestamp", dialect_.timestamp},
                                  {"$isoTimestamp", dialect_.isoTimestamp}};
        return isGenerated(name) ? generated.at(name)
                                 : applied(dialect_.secret, stringLiteral(name));
    }

    std::string escaped(const std::string& value, Escaping escaping)
    {
        if (escaping == Escaping::None)
            return value;
        if (escaping == Escaping::Basic) {
            slots_.set("base64-of-login", base64Of("login"));
            return applied(dialect_.basicEncoded, value);
        }
        slots_.flag(escaping == Escaping::Json ? "json-escapes" : "form-escapes", true);
        return applied(escaping == Escaping::Json ? dialect_.jsonEscaped : dialect_.formEscaped,
                       value);
    }

    Slots& slots_;
    Dialect dialect_;
    bool countsCalls_ = false;
};

/// Takes "user:password" out of a URL. A run sends it as a header, and fetch() refuses it in a URL.
Pieces takeLogin(Pieces& url)
{
    const auto scheme = url.front().text.find("://");
    if (scheme == std::string::npos)
        return {};
    const auto start = scheme + std::string_view("://").size();
    for (auto piece = url.begin(); piece != url.end(); ++piece) {
        const auto end = piece->text.find_first_of("@/?", piece == url.begin() ? start : 0);
        if (end == std::string::npos)
            continue;
        if (piece->text[end] != '@')
            break;
        Pieces login(url.begin(), piece + 1);
        login.back().text.erase(end);
        piece->text = login.front().text.substr(0, start) + piece->text.substr(end + 1);
        login.front().text.erase(0, start);
        url.erase(url.begin(), piece);
        if (std::ranges::none_of(
                login, [](const Piece& one) { return one.text.find(':') != std::string::npos; }))
            login.back().text += ':';
        std::erase_if(login, [](const Piece& one) { return one.text.empty(); });
        return login;
    }
    return {};
}

/// k6 can open files only before the test starts.
void fillK6Uploads(Slots& slots, const RequestOutline& request, RequestWriter& writer)
{
    std::vector<std::string> files;
    const auto opened = [&](const std::string& path, bool asText = false) {
        files.push_back(fmt::format("open({}{})", stringLiteral(path), asText ? "" : ", \"b\""));
        return fmt::format("FILES[{}]", files.size() - 1);
    };
    std::vector<std::string> entries;
    for (const auto& [field, name, value] : request.parts) {
        const auto fileName = partFileNameOf(field);
        auto content =
            field.isFile ? opened(field.value, fileName.empty()) : writer.expression(value);
        if (!fileName.empty())
            content = fmt::format("http.file({}, {}, {})", content, stringLiteral(fileName),
                                  stringLiteral(partTypeOf(field)));
        entries.push_back(fmt::format("[{}]: {}", writer.expression(name), content));
    }
    if (!entries.empty())
        slots.set("body", writer.objectOf(entries));
    if (!request.bodyFile.empty())
        slots.set("body", opened(request.bodyFile));
    slots.set("files", files.empty() ? "" : fmt::format("[{}]", fmt::join(files, ", ")));
}

} // namespace

std::string stringLiteral(std::string_view text)
{
    // Not as ASCII: Python would keep the two halves of an escaped surrogate pair apart.
    return "\"" + boost::replace_all_copy(jsonEscaped(text), "</", "\\u003c/") + "\"";
}

void fillRequest(Slots& slots, const RequestOutline& request, CodeTarget target, bool takesCosts)
{
    RequestWriter writer(slots, target);
    slots.set("method", stringLiteral(target == CodeTarget::AppsScript ? lowered(request.method)
                                                                       : request.method));
    auto url = request.url;
    const auto login = takeLogin(url);
    slots.set("url", writer.expression(url));
    slots.set("headers", writer.headersOf(request, login));
    slots.set("body", request.body ? writer.expression(*request.body) : "");
    // fetch() gives text a type, but not bytes.
    if (target == CodeTarget::Fetch && request.body && request.isUntyped())
        slots.set("body", fmt::format("Buffer.from({})", writer.expression(*request.body)));
    slots.set("body-file", request.bodyFile.empty() ? "" : stringLiteral(request.bodyFile));
    if (target == CodeTarget::K6)
        fillK6Uploads(slots, request, writer);
    slots.set("new-key", dialectOf(target).guid);
    slots.set("variables", request.variables.empty()
                               ? ""
                               : fmt::format("[\"{}\"]", fmt::join(request.variables, "\", \"")));
    std::vector<std::string_view> parameters;
    if (takesCosts)
        parameters.emplace_back("costs");
    if (writer.countsCalls())
        parameters.emplace_back(target == CodeTarget::Python ? "call=1" : "call = 1");
    slots.set("parameters", fmt::to_string(fmt::join(parameters, ", ")));
    slots.flag("takes-costs", takesCosts);
}

} // namespace ratescope
