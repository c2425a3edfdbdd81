#include "app/http/Message.h"

#include "core/base/Json.h"
#include "core/base/Text.h"

#include <boost/beast/http/status.hpp>

#include <algorithm>

namespace ratescope {
namespace {

QByteArray withFields(std::string firstLine, const Headers& fields)
{
    for (const auto& [name, value] : fields)
        firstLine.append("\r\n").append(name).append(": ").append(value);
    return QByteArray::fromStdString(firstLine.append("\r\n\r\n"));
}

} // namespace

std::string_view MessageHead::valueOf(std::string_view name) const
{
    const auto* header = findHeader(headers, name);
    return header ? std::string_view(header->value) : std::string_view();
}

std::string phraseFor(std::uint16_t status)
{
    namespace http = boost::beast::http;
    return std::string(http::obsolete_reason(http::int_to_status(status)));
}

Message makeResponse(std::uint16_t status, Headers headers, const QByteArray& body)
{
    setHeader(headers, "Content-Length", std::to_string(body.size()));
    return {{.status = status,
             .phrase = phraseFor(status),
             .headers = std::move(headers),
             .length = static_cast<std::uint64_t>(body.size())},
            body};
}

Message makeComplaint(std::uint16_t status, std::string_view problem)
{
    const Json body{{"error", "RateScope: " + std::string(problem)}};
    return makeResponse(status, {{"Content-Type", "application/json"}},
                        QByteArray::fromStdString(formatJson(body) + "\n"));
}

Headers endToEndHeaders(const MessageHead& head)
{
    std::vector<std::string_view> ofConnection{
        "Connection", "Keep-Alive", "Proxy-Connection", "Proxy-Authorization", "TE", "Upgrade"};
    for (const auto name : split(head.valueOf("Connection"), ",")) {
        // Without these the body could not be told from the next message.
        if (!equalsIgnoringCase(name, "Content-Length") &&
            !equalsIgnoringCase(name, "Transfer-Encoding"))
            ofConnection.push_back(name);
    }
    auto headers = head.headers;
    std::erase_if(headers, [&](const Header& header) {
        return std::ranges::any_of(ofConnection, [&](std::string_view name) {
            return equalsIgnoringCase(name, header.name);
        });
    });
    return headers;
}

QByteArray bytesOfHead(const MessageHead& head)
{
    return withFields(head.status == 0
                          ? head.method + " " + head.target + " HTTP/1.1"
                          : "HTTP/1.1 " + std::to_string(head.status) + " " + head.phrase,
                      head.headers);
}

QByteArray bytesOfChunk(const QByteArray& piece)
{
    return piece.isEmpty() ? piece : QByteArray::number(piece.size(), 16) + "\r\n" + piece + "\r\n";
}

QByteArray bytesOfLastChunk(const Headers& trailers)
{
    return withFields("0", trailers);
}

} // namespace ratescope
