#include "core/redaction/NamedValues.h"

#include "core/redaction/Characters.h"
#include "core/redaction/Labels.h"

#include <re2/re2.h>

#include <algorithm>

namespace ratescope {
namespace {

constexpr std::size_t longestName = 100;
constexpr std::string_view blanks = " \t";
constexpr std::string_view whiteSpace = " \t\r\n";

/// Reads the pairs of one reading. Each search goes on from where the last of its kind ended, or
/// stops at the next place where another could start, so the whole takes linear time.
class PairScanner {
public:
    PairScanner(std::string_view text, Syntax syntax, bool isNested, const NameTest& isSecret)
        : text_(text), isSecret_(isSecret), isNested_(isNested)
    {
        static const RE2 graphQl(R"(\b(?:query|mutation)\b[\w ]*[({])", RE2::Latin1);
        isGraphQl_ = RE2::PartialMatch({text.data(), text.size()}, graphQl);
        if (!isNested && !text.starts_with('<'))
            queryEnds_ = syntax == Syntax::Url ? "&#" : syntax == Syntax::Form ? "&\r\n" : "";
        for (std::size_t at = 0; at < text.size(); ++at) {
            if (text[at] == ':' || text[at] == '=')
                readPair(at);
            else if (text[at] == '<')
                readElement(at);
        }
    }

    std::vector<NamedValue> found;

private:
    struct Name {
        std::string_view text;
        std::size_t start = 0;
        bool isQuoted = false;
    };

    char at(std::size_t place) const { return characterAt(text_, place); }

    std::size_t after(std::string_view skipped, std::size_t from) const
    {
        return std::min(text_.find_first_not_of(skipped, from), text_.size());
    }

    std::size_t before(std::string_view skipped, std::size_t end) const
    {
        return text_.substr(0, end).find_last_not_of(skipped) + 1;
    }

    std::size_t nextOf(std::string_view characters, std::size_t from)
    {
        auto& last = searches_[characters];
        if (from < last.start || from >= last.end)
            last = {from, std::min(text_.find_first_of(characters, from), text_.size())};
        return last.end;
    }

    /// Within an unescaped string, its closing quote ends the line too.
    std::size_t endOfLine(std::size_t from) { return nextOf(isNested_ ? "\r\n\"" : "\r\n", from); }

    void add(std::string_view name, Span span, Notation notation)
    {
        span.end = std::min(span.end, text_.size());
        if (span.start >= span.end)
            return;
        found.push_back({std::string(Readings(name).plainest()), span, notation,
                         std::string(span.start < parentEnd_ ? parent_ : "")});
    }

    bool opensParent(std::string_view name, std::size_t from) const
    {
        return from >= parentEnd_ && isSecret_(name);
    }

    Name nameBefore(std::size_t separator) const
    {
        const auto end = before(blanks, separator);
        if (isOneOf(at(end - 1), "\"'")) {
            const auto from = end - 1 - std::min(end - 1, longestName);
            const auto open = Span{from, end - 1}.of(text_).rfind(at(end - 1));
            if (open == std::string_view::npos || at(end - 2) == '\\')
                return {};
            return {Span{from + open + 1, end - 1}.of(text_), from + open, true};
        }
        auto start = end;
        while (isAlphanumeric(at(start - 1)) || isOneOf(at(start - 1), "_.-[]%$"))
            --start;
        if (end - start > longestName || at(start - 1) == '\\')
            return {};
        return {Span{start, end}.of(text_), start};
    }

    void readPair(std::size_t separator)
    {
        const auto name = nameBefore(separator);
        if (name.text.empty() || text_.substr(separator).starts_with("://"))
            return;
        const bool isParameter = at(separator) == '=' && separator == name.start + name.text.size();
        if (isParameter && !queryEnds_.empty() &&
            (name.start == 0 || isOneOf(at(name.start - 1), "?&")))
            return add(name.text, {separator + 1, nextOf(queryEnds_, separator + 1)},
                       Notation::Parameter);

        const auto next = separator + (text_.substr(separator).starts_with("=>") ? 2 : 1);
        const auto start = after(name.isQuoted ? whiteSpace : blanks, next);
        if (isOneOf(at(start), "\"'`"))
            readQuoted(name, start);
        else if (isParameter && start == next)
            readParameter(name, start);
        else if (isOneOf(at(start), "[{"))
            readCollection(name.text, start);
        else if (name.isQuoted && at(start) != '\\')
            add(name.text, {start, nextOf(",}] \t\r\n\"", start)}, Notation::Literal);
        else if (!isGraphQl_ && at(start) != '\\')
            readBare(name, start, start > next);
    }

    /// Between the quotes. With no closing one, as in a body that was cut short, to the end.
    Span stringAt(std::size_t open) const
    {
        const char quote = at(open);
        if (const std::string triple(3, quote); text_.substr(open).starts_with(triple))
            return {open + 3, std::min(text_.find(triple, open + 3), text_.size())};
        auto end = open + 1;
        const auto isDoubled = [&] {
            return quote == '\'' && end > open + 1 && at(end + 1) == quote;
        };
        while (end < text_.size() && (at(end) != quote || isDoubled()))
            end += at(end) == '\\' || at(end) == quote ? 2 : 1;
        return {open + 1, std::min(end, text_.size())};
    }

    void readQuoted(const Name& name, std::size_t open)
    {
        // The quote closes a string that ends with the name, as in "Password:".
        if (!name.isQuoted && isOneOf(at(open + 1), ",}]\r\n"))
            return;
        const auto value = stringAt(open);
        add(name.text, value, Notation::Delimited);
        const auto announced = value.of(text_);
        const bool isLabel =
            equalsIgnoringCase(name.text, "name") || equalsIgnoringCase(name.text, "key");
        if (name.isQuoted || !isLabel || announced.size() > longestName)
            return;
        // <field name="password">…</field>, or a part of a multipart body.
        const auto end = nextOf("<>\n", value.end);
        if (at(end) == '>' && at(end - 1) != '/' && isSecret_(announced)) {
            readContent(announced, end + 1);
        } else if (at(end) == '\n' && isOneOf(at(end + 1), "\r\n") && !announced.empty() &&
                   (isSecret_(announced) || at(before(blanks, name.start) - 1) == ';')) {
            // The part stands for its heading, so that it can be the label of another.
            found.pop_back();
            const auto start = after(whiteSpace, end);
            add(announced, {start, nextOf("\r\n", start)}, Notation::Delimited);
        }
    }

    void readParameter(const Name& name, std::size_t start)
    {
        const char lead = at(name.start - 1);
        std::string_view ends = "&#\"'<>\\ \t\r\n";
        if (at(before(blanks, name.start) - 1) == ';')
            ends = ";&\"<\\\r\n";
        else if (lead == '\n' && !isNested_)
            ends = "&\r\n";
        if (at(start) != '=')
            add(name.text, {start, nextOf(ends, start)}, Notation::Parameter);
    }

    void readCollection(std::string_view name, std::size_t open)
    {
        for (auto next = after(whiteSpace, open + 1);
             at(open) == '[' && isOneOf(at(next), "\"'");) {
            const auto element = stringAt(next);
            add(name, element, Notation::Listed);
            next = after(whiteSpace, element.end + 1);
            if (at(next) != ',')
                break;
            next = after(whiteSpace, next + 1);
        }
        if (!opensParent(name, open))
            return;
        parent_ = name;
        parentEnd_ = open + 1;
        for (int depth = 1; depth > 0 && parentEnd_ < text_.size(); ++parentEnd_) {
            depth += isOneOf(at(parentEnd_), "[{") ? 1 : isOneOf(at(parentEnd_), "]}") ? -1 : 0;
            if (at(parentEnd_) == '"')
                parentEnd_ = stringAt(parentEnd_).end;
        }
    }

    void readBare(const Name& name, std::size_t start, bool isSpaced)
    {
        const auto indentStart = before(" \t-", name.start);
        const char lead = at(indentStart - 1);
        const bool isBlock =
            isOneOf(at(start), "|>") && isOneOf(at(after("+-", start + 1)), "\r\n");
        if (isOneOf(lead, "\r\n") && (isBlock || isOneOf(at(start), "\r\n")))
            return readBlock(name, name.start - indentStart, nextOf("\n", start), isBlock);
        if (!isSpaced && !isSecret_(name.text))
            return;
        std::size_t end = 0;
        if (isOneOf(lead, "\r\n")) {
            end = endOfLine(start);
        } else if (isOneOf(lead, "{,")) {
            end = nextOf(",}\"\r\n", start);
        } else if (isSpaced) {
            // In a sentence, "token: expired" gives no token.
            end = nextOf(isOneOf(at(name.start - 1), "\"'") ? "\"'\\\r\n" : "\"'<\\ \t\r\n", start);
            if (nextOf("0123456789", start) >= end)
                return;
        }
        add(name.text, {start, end}, Notation::Bare);
    }

    /// YAML's lines under a name, which are indented further or are items of a list.
    void readBlock(const Name& name, std::size_t indent, std::size_t lineEnd, bool isText)
    {
        if (!opensParent(name.text, lineEnd))
            return;
        Span block{after(" \t\r\n-", lineEnd), lineEnd};
        while (block.end < text_.size()) {
            const auto first = after(blanks, block.end + 1);
            const auto depth = first - block.end - 1 + (at(first) == '-' ? 1 : 0);
            if (depth <= indent && !isOneOf(at(first), "\r\n"))
                break;
            block.end = nextOf("\n", first);
        }
        if (isText || nextOf(":", block.start) >= block.end)
            add(name.text, block, Notation::Delimited);
        parent_ = name.text;
        parentEnd_ = block.end;
    }

    void readElement(std::size_t open)
    {
        if (!isLetter(at(open + 1)))
            return;
        const auto tag = Span{open + 1, nextOf("<>/ \t\r\n", open + 1)}.of(text_);
        const auto close = nextOf("<>", open + 1);
        if (at(close) != '>' || at(close - 1) == '/' || tag.size() > longestName)
            return;
        const auto name = tag.substr(tag.rfind(':') + 1);
        if (!readContent(name, close + 1) && opensParent(name, open)) {
            parent_ = name;
            parentEnd_ = std::min(text_.find("</" + std::string(tag), close), text_.size());
        }
    }

    /// False if the element starts with another.
    bool readContent(std::string_view name, std::size_t from)
    {
        constexpr std::string_view cdata = "<![CDATA[";
        const auto start = after(whiteSpace, from);
        if (text_.substr(start).starts_with(cdata)) {
            if (cdataEnd_ <= start)
                cdataEnd_ = std::min(text_.find("]]>", start), text_.size());
            add(name, {start + cdata.size(), cdataEnd_}, Notation::Delimited);
            return true;
        }
        const auto end = nextOf("<", start);
        if (end == text_.size() || at(end + 1) == '/')
            add(name, {start, end}, Notation::Delimited);
        return end > start;
    }

    std::string_view text_;
    const NameTest& isSecret_;
    bool isNested_;
    /// There a colon with no quotes after it gives a type, an alias or a variable.
    bool isGraphQl_ = false;
    /// All that ends a parameter, if the text is known to be a URL or a form.
    std::string_view queryEnds_;
    std::map<std::string_view, Span> searches_;
    std::string_view parent_;
    std::size_t parentEnd_ = 0;
    std::size_t cdataEnd_ = 0;
};

} // namespace

std::vector<NamedValue> namedValuesIn(const Readings& readings, Syntax syntax,
                                      const NameTest& isSecret)
{
    std::vector<NamedValue> all;
    for (std::size_t depth = 0; depth < readings.count(); ++depth) {
        PairScanner scanner(readings.text(depth), syntax, depth > 0, isSecret);
        nameByLabels(scanner.found, readings.text(depth), isSecret);
        for (auto& value : scanner.found) {
            value.span = readings.asWritten(depth, value.span);
            all.push_back(std::move(value));
        }
    }
    std::ranges::stable_sort(all, {}, [](const NamedValue& value) { return value.span.start; });

    // The first reading to see a value knows best where it ends, unless an escape stopped it.
    std::vector<NamedValue> distinct;
    for (auto& value : all) {
        auto* last = distinct.empty() ? nullptr : &distinct.back();
        if (!last || last->span.start != value.span.start || last->name != value.name)
            distinct.push_back(std::move(value));
        else if (characterAt(readings.text(0), last->span.end) == '\\')
            last->span.end = std::max(last->span.end, value.span.end);
    }
    return distinct;
}

} // namespace ratescope
