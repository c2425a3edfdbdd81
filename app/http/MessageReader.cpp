#include "app/http/MessageReader.h"

#include <boost/beast/http/parser.hpp>

namespace ratescope {

namespace http = boost::beast::http;
using ErrorCode = boost::system::error_code;

/// A body for Beast that sets no memory aside for a length that is merely stated.
struct GrowingBody {
    using value_type = QByteArray*;

    struct reader {
        template <class Head>
        reader(Head& /*head*/, value_type& into) : body(into)
        {
        }
        void init(const boost::optional<std::uint64_t>& /*length*/, ErrorCode& error)
        {
            error = {};
        }
        std::size_t put(boost::asio::const_buffer piece, ErrorCode& error)
        {
            error = {};
            body->append(static_cast<const char*>(piece.data()),
                         static_cast<qsizetype>(piece.size()));
            return piece.size();
        }
        void finish(ErrorCode& error) { error = {}; }

        value_type& body;
    };
};

namespace {

Headers takeFields(http::fields& fields)
{
    Headers headers;
    for (const auto& field : fields)
        headers.push_back({std::string(field.name_string()), std::string(field.value())});
    fields.clear();
    return headers;
}

} // namespace

class MessageReader::Parser {
public:
    virtual ~Parser() = default;
    /// Throws if the message is unreadable.
    virtual State read(QByteArray& input) = 0;
};

template <bool isRequest>
class MessageReader::ParserOf final : public Parser {
public:
    ParserOf(Message& message, bool hasNoBody) : message_(message)
    {
        parser_.get().body() = &message.body;
        parser_.header_limit(largestHead);
        parser_.body_limit(std::numeric_limits<std::uint64_t>::max());
        parser_.skip(hasNoBody);
    }

    State read(QByteArray& input) override
    {
        const bool hadHead = parser_.is_header_done();
        parser_.eager(hadHead);
        ErrorCode error;
        const auto used = parser_.put(
            boost::asio::buffer(input.constData(), static_cast<std::size_t>(input.size())), error);
        input.remove(0, static_cast<qsizetype>(used));
        // Beast sets no limit on a chunk's header, or on the trailers.
        if (error == http::error::need_more && input.size() > largestHead)
            error = http::error::header_limit;
        if (error && error != http::error::need_more)
            throw std::runtime_error(error.message());
        if (!parser_.is_header_done())
            return State::InHead;
        if (!hadHead)
            takeHead();
        if (!parser_.is_done())
            return State::InBody;
        message_.trailers = takeFields(parser_.get());
        return State::Whole;
    }

private:
    void takeHead()
    {
        auto& parsed = parser_.get();
        auto& head = message_.head;
        if constexpr (isRequest) {
            head.method = std::string(parsed.method_string());
            head.target = std::string(parsed.target());
            if (!parser_.chunked() && parsed.count(http::field::transfer_encoding) > 0)
                throw std::runtime_error("bad Transfer-Encoding");
        } else {
            head.status = static_cast<std::uint16_t>(parsed.result_int());
            head.phrase = std::string(parsed.reason());
        }
        head.isHttp10 = parsed.version() == 10;
        head.keepsAlive = parser_.keep_alive();
        head.length = parser_.content_length().value_or(0);
        if (!parser_.is_done() && !parser_.content_length())
            head.framing = parser_.chunked() ? Framing::Chunks : Framing::Close;
        head.headers = takeFields(parsed);
    }

    Message& message_;
    http::parser<isRequest, GrowingBody> parser_;
};

MessageReader::MessageReader(Kind kind)
{
    if (kind == Kind::Request)
        parser_ = std::make_unique<ParserOf<true>>(message_, false);
    else
        parser_ = std::make_unique<ParserOf<false>>(message_, kind == Kind::ResponseToHead);
}

MessageReader::~MessageReader() = default;

void MessageReader::read(QByteArray& input)
{
    if (input.isEmpty() || state_ >= State::Whole)
        return;
    try {
        state_ = parser_->read(input);
    } catch (const std::exception& error) {
        state_ = State::Unreadable;
        problem_ = error.what();
    }
}

void MessageReader::handleClose()
{
    if (state_ == State::InBody && message_.head.framing == Framing::Close)
        state_ = State::Whole;
}

} // namespace ratescope
