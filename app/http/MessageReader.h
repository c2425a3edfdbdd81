#pragma once

#include "app/http/Message.h"

#include <memory>

namespace ratescope {

/// Reads one HTTP/1 message from bytes as they come.
class MessageReader {
public:
    enum class Kind : std::uint8_t { Request, Response, ResponseToHead };
    enum class State : std::uint8_t { InHead, InBody, Whole, Unreadable };

    static constexpr std::uint32_t largestHead = 256 << 10;

    explicit MessageReader(Kind kind);
    ~MessageReader();

    /// Takes what it can use from the front of `input`, and stops behind the head.
    void read(QByteArray& input);
    /// No more will come, which makes some responses whole.
    void handleClose();

    State state() const { return state_; }
    /// Why it is unreadable.
    const std::string& problem() const { return problem_; }
    /// The body is what has come since the caller last emptied it.
    Message& message() { return message_; }

private:
    class Parser;
    template <bool isRequest>
    class ParserOf;

    State state_ = State::InHead;
    std::string problem_;
    Message message_;
    std::unique_ptr<Parser> parser_;
};

} // namespace ratescope
