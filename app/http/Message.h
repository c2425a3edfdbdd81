#pragma once

#include "core/http/Header.h"

#include <QByteArray>

#include <cstdint>

namespace ratescope {

/// How the end of a body is told.
enum class Framing : std::uint8_t { Length, Chunks, Close };

/// What stands before the body of an HTTP/1 request or response.
struct MessageHead {
    /// Of a request. The target is its path and query, as they were sent.
    std::string method;
    std::string target;
    /// Of a response.
    std::uint16_t status = 0;
    std::string phrase;

    /// A name may occur more than once.
    Headers headers;
    Framing framing = Framing::Length;
    /// Of the body, where it is stated.
    std::uint64_t length = 0;
    bool isHttp10 = false;
    bool keepsAlive = true;

    /// The value of the first header of that name, or nothing.
    std::string_view valueOf(std::string_view name) const;
};

struct Message {
    MessageHead head;
    QByteArray body;
    Headers trailers;
};

/// "Too Many Requests"
std::string phraseFor(std::uint16_t status);
/// A whole response, with its Content-Length.
Message makeResponse(std::uint16_t status, Headers headers = {}, const QByteArray& body = {});
/// One in which RateScope itself tells a client what is wrong.
Message makeComplaint(std::uint16_t status, std::string_view problem);

/// Leaves out the headers that are about one connection, and so must not be passed on.
Headers endToEndHeaders(const MessageHead& head);

/// As HTTP/1.1 writes them.
QByteArray bytesOfHead(const MessageHead& head);
/// Nothing for an empty piece, which would end the body.
QByteArray bytesOfChunk(const QByteArray& piece);
QByteArray bytesOfLastChunk(const Headers& trailers);

} // namespace ratescope
