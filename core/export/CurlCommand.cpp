#include "core/export/CurlCommand.h"

#include "core/export/RequestOutline.h"
#include "core/request/WireRequest.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

std::string shellValueOf(const std::string& variable)
{
    static const Variables generated{
        {"$call", "1"},
        {"$guid", "\"$(uuidgen)\""},
        {"$timestamp", "\"$(date +%s)\""},
        {"$isoTimestamp", "\"$(date -u +%FT%TZ)\""},
        {"$randomInt", "\"$((RANDOM % 1001))\""},
    };
    return isGenerated(variable) ? generated.at(variable) : "\"$" + variable + "\"";
}

/// One word: `prefix`, then the pieces.
std::string shellWordOf(std::string prefix, const Pieces& pieces)
{
    std::string word;
    for (const auto& piece : pieces) {
        if (!piece.isVariable)
            prefix += piece.text;
        else
            word += (prefix.empty() ? "" : shellWord(std::exchange(prefix, ""))) +
                    shellValueOf(piece.text);
    }
    return word + (prefix.empty() && !word.empty() ? "" : shellWord(prefix));
}

/// For the double quotes that keep curl from reading a ; or a , in --form.
std::string formEscaped(std::string_view text)
{
    std::string escaped;
    for (const char c : text)
        escaped.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
    return escaped;
}

std::string formOption(const RequestOutline::Part& part)
{
    const auto& field = part.field;
    auto word = part.name;
    word.push_back({"="});
    if (!field.isFile && field.contentType.empty()) {
        word.insert(word.end(), part.value.begin(), part.value.end());
        return "--form-string " + shellWordOf("", word);
    }
    word.push_back({field.isFile ? "@\"" + formEscaped(field.value) : "\""});
    for (const auto& piece : part.value)
        word.push_back(piece.isVariable ? piece : Piece{formEscaped(piece.text)});
    word.push_back({"\";type=" + partTypeOf(field)});
    return "-F " + shellWordOf("", word);
}

void addConnectionOptions(std::vector<std::string>& options, const Connection& connection,
                          const Pieces& proxy)
{
    if (connection.redirects != Redirects::None)
        options.emplace_back("--location");
    if (connection.protocol == Protocol::Http2)
        options.emplace_back("--http2-prior-knowledge");
    if (!connection.verifyCertificate)
        options.emplace_back("--insecure");
    for (const auto& [flag, path] : {std::pair{"--cacert ", connection.caFile},
                                     {"--cert ", connection.clientCertificateFile},
                                     {"--key ", connection.clientKeyFile}}) {
        if (!path.empty())
            options.push_back(flag + shellWord(path));
    }
    if (connection.proxy == noProxy)
        options.emplace_back("--noproxy '*'");
    else if (connection.proxy != systemProxy)
        options.push_back("--proxy " + shellWordOf("", proxy));
}

} // namespace

std::string shellWord(std::string_view text)
{
    constexpr std::string_view plain =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@%";
    if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos)
        return std::string(text);
    // A control character could steer the terminal that the command is pasted into.
    const auto isControl = [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7f; };
    const bool needsEscapes = std::ranges::any_of(text, isControl);
    std::string word = needsEscapes ? "$'" : "'";
    for (const char c : text) {
        if (needsEscapes && (isControl(c) || c == '\\' || c == '\''))
            word += fmt::format("\\x{:02x}", c);
        else
            word += c == '\'' ? "'\\''" : std::string{c};
    }
    return word + "'";
}

std::string curlCommand(const Profile& profile)
{
    auto request = outlineOf(profile, AsParts::Always);
    for (auto& piece : request.url) {
        for (auto at = piece.text.find(' '); at != std::string::npos; at = piece.text.find(' ', at))
            piece.text.replace(at, 1, "%20");
    }
    const bool hasBody = request.body || !request.bodyFile.empty() || !request.parts.empty();
    const bool hasGlobs = std::ranges::any_of(request.url, [](const Piece& piece) {
        return piece.text.find_first_of("[]{}") != std::string::npos;
    });

    std::string first = hasGlobs ? "curl --globoff " : "curl ";
    if (request.method == "HEAD")
        first += "--head ";
    else if (request.method != (hasBody ? "POST" : "GET"))
        first += "-X " + shellWord(request.method) + " ";
    // Without --url, an address that begins with a dash would be an option.
    std::vector options{first + (request.url.front().text.starts_with('-') ? "--url " : "") +
                        shellWordOf("", request.url)};
    for (const auto& [name, value] : request.headers) {
        options.push_back("-H " +
                          shellWordOf(name + (value.front().text.empty() ? ";" : ": "), value));
        if (equalsIgnoringCase(name, "accept-encoding"))
            options.emplace_back("--compressed");
    }
    if (request.basicAuth)
        options.push_back("-u " + shellWordOf("", *request.basicAuth));
    if (request.body)
        options.push_back("--data-raw " + shellWordOf("", *request.body));
    if (!request.bodyFile.empty())
        options.push_back("--data-binary " + shellWord("@" + request.bodyFile));
    std::ranges::transform(request.parts, std::back_inserter(options), formOption);
    addConnectionOptions(options, profile.connection, request.proxy);

    std::string comments;
    for (const auto& note : request.notes)
        comments += "# " + printable(note) + "\n";
    return fmt::format("{}{}\n", comments, fmt::join(options, " \\\n  "));
}

} // namespace ratescope
