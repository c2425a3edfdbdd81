#include "core/redaction/Credentials.h"

#include "core/redaction/Characters.h"
#include "core/redaction/KeyShapes.h"
#include "core/redaction/Randomness.h"
#include "core/request/Encoding.h"
#include "core/request/References.h"

#include <re2/re2.h>

#include <algorithm>

namespace ratescope {
namespace {

/// Passwords have at least this many characters nearly everywhere.
constexpr std::size_t shortestPassword = 8;

/// With each reference blotted out, so that nothing in it is taken for a name or a separator.
std::string withoutReferences(std::string_view text)
{
    std::string blotted(text);
    for (const auto& reference : referencesIn(text)) {
        const auto length = reference.end - reference.start;
        blotted.replace(reference.start, length, length, '\x01');
    }
    return blotted;
}

Span trimmedSpan(std::string_view text, Span span)
{
    const auto rest = trimmed(span.of(text));
    const auto start =
        rest.empty() ? span.end : static_cast<std::size_t>(rest.data() - text.data());
    return {start, start + rest.size()};
}

/// From after the slash that ends the host.
Span pathOf(std::string_view url)
{
    const auto end = std::min(url.find_first_of("?#"), url.size());
    const auto scheme = url.substr(0, end).find("://");
    const auto slash = url.find('/', scheme == std::string_view::npos ? 0 : scheme + 3);
    return {slash < end ? slash + 1 : end, end};
}

bool isNumber(std::string_view value, std::size_t fewestDigits)
{
    return value.size() >= fewestDigits && std::ranges::all_of(value, isDigit);
}

/// For a name that leaves it open.
bool couldBeCredential(std::string_view name, std::string_view value)
{
    constexpr std::size_t oneTimeCode = 6;
    constexpr std::size_t longestJudged = 256;
    if (value.size() > longestJudged)
        return false;
    return (isPinName(name) && isNumber(value, oneTimeCode)) ||
           (value.size() >= shortestPassword && std::ranges::any_of(value, isDigit) &&
            std::ranges::any_of(value, isLetter) &&
            value.find_first_of(" /\x01") == std::string_view::npos);
}

/// A browser's versions and builds look random only when they are read as one word.
bool isKeyInUserAgent(std::string_view name, std::string_view word)
{
    return containsIgnoringCase(name, "agent") &&
           std::ranges::any_of(split(word, "./"), looksRandom);
}

class Inspector {
public:
    Inspector(std::string_view text, const CredentialSearch& search)
        : text_(withoutReferences(text)), readings_(text_), search_(search)
    {
        listValues();
        for (const auto& value : values_)
            judgeByName(value);
        for (std::size_t depth = 0; depth < readings_.count(); ++depth) {
            for (const auto& key : shapedKeysIn(readings_.text(depth)))
                found_.push_back({readings_.asWritten(depth, key.span), std::string(key.name)});
        }
        if (search.author == Author::User)
            judgeByLook();
        if (search.known)
            findCopies();
    }

    Inspection result() &&
    {
        auto credentials = merged();
        return {std::move(values_), std::move(credentials)};
    }

private:
    /// Gives the innermost named value at each of a rising series of places.
    class Surroundings {
    public:
        explicit Surroundings(const std::vector<NamedValue>& values) : ahead_(values) {}

        const NamedValue* at(std::size_t place)
        {
            for (; !ahead_.empty() && ahead_.front().span.start <= place;
                 ahead_ = ahead_.subspan(1))
                open_.push_back(&ahead_.front());
            while (!open_.empty() && open_.back()->span.end <= place)
                open_.pop_back();
            return open_.empty() ? nullptr : open_.back();
        }

    private:
        std::span<const NamedValue> ahead_;
        std::vector<const NamedValue*> open_;
    };

    bool isPlain(std::string_view name) const
    {
        return isAmong(search_.marks.plain, name) && !isAmong(search_.marks.locked, name);
    }

    void listValues()
    {
        values_ = namedValuesIn(readings_, search_.syntax, [this](std::string_view name) {
            return holdsSecret(name, search_.marks);
        });
        for (auto& value : values_) {
            if (const auto* labels = search_.labelsWithin;
                labels && value.parent.empty() && labels->contains(value.span.start))
                value.parent = labels->at(value.span.start);
        }
        if (search_.name.empty())
            return;
        const auto span = search_.name == pathMark ? pathOf(text_) : Span{0, text_.size()};
        values_.insert(
            std::ranges::partition_point(
                values_, [&](const auto& value) { return value.span.start < span.start; }),
            {std::string(trimmed(search_.name)), span, Notation::Parameter,
             std::string(search_.label)});
    }

    NameKind kindOf(const NamedValue& value) const
    {
        auto kind = kindOfName(value.name);
        // In a body, "key" is far more often a map's key than an API's.
        if (value.notation != Notation::Parameter && equalsIgnoringCase(value.name, "key"))
            kind = NameKind::Doubtful;
        if (value.parent.empty() || kind == NameKind::Public)
            return kind;
        return isValueName(value.name)        ? NameKind::Credential
               : kind == NameKind::Identifier ? kind
                                              : std::max(kind, NameKind::Doubtful);
    }

    bool isSecretByName(const NamedValue& value, std::string_view written) const
    {
        const auto kind = kindOf(value);
        if (kind < NameKind::Doubtful || written == "true" || written == "false")
            return false;
        const bool fromUser = search_.author == Author::User;
        if (kind == NameKind::Doubtful)
            return (fromUser || (value.notation == Notation::Parameter && value.span.start > 0)) &&
                   couldBeCredential(value.name, written);
        if (value.notation == Notation::Literal)
            return written.starts_with('\x01') ||
                   isNumber(written, isPinName(value.name + value.parent) ? 3 : shortestPassword) ||
                   (std::ranges::any_of(written, isLetter) && written != "null" &&
                    written != "None");
        // "password": ["is too short"], or "password: must not be blank".
        const bool mayBeComplaint =
            value.notation == Notation::Listed || (value.notation == Notation::Bare && !fromUser);
        return !mayBeComplaint || written.find(' ') == std::string_view::npos;
    }

    void judgeByName(const NamedValue& value)
    {
        static const RE2 scheme(R"((?i)(bearer|basic|token|bot|digest|oauth|apikey|ssws) +)");
        // What lies within a credential is hidden with it.
        if (value.span.end <= judgedUpTo_ || isPlain(value.name))
            return;
        // The scheme is no secret, and seeing it helps.
        auto span = trimmedSpan(text_, value.span);
        re2::StringPiece rest(text_.data() + span.start, span.end - span.start);
        std::string word;
        const bool hasScheme = RE2::Consume(&rest, scheme, &word);
        span.start = span.end - rest.size();
        const bool isLocked = isAmong(search_.marks.locked, value.name) ||
                              isAmong(search_.marks.locked, value.parent);
        if (rest.empty() || !(isLocked || isSecretByName(value, span.of(text_))))
            return;
        judgedUpTo_ = value.span.end;
        const auto& name =
            !value.parent.empty() && isValueName(value.name) ? value.parent : value.name;
        found_.push_back({span, !hasScheme                          ? secretVariableFor(name)
                                : equalsIgnoringCase(word, "basic") ? "BASIC_CREDENTIALS"
                                                                    : "API_TOKEN"});
    }

    void addUnlessPlain(Span span, const NamedValue* around)
    {
        const auto name = around ? around->name : std::string();
        if (!isPlain(name))
            found_.push_back({span, secretVariableFor(name)});
    }

    void judgeByLook()
    {
        Surroundings surroundings(values_);
        for (const auto& word : randomWordsIn(readings_.plainest(), search_.name == pathMark)) {
            const auto span = readings_.asWritten(readings_.count() - 1, word.span);
            const auto* around = surroundings.at(span.start);
            const auto kind = around ? kindOfName(around->name) : NameKind::Ordinary;
            if (around && kind == NameKind::Public
                    ? isKeyInUserAgent(around->name, word.span.of(readings_.plainest()))
                    : !(word.isUuid && kind == NameKind::Identifier))
                addUnlessPlain(span, around);
        }
        for (const auto& value : values_) {
            if (value.name == pathMark)
                judgeEscapedSegments(value);
            else if (isGeneratedPassword(value))
                addUnlessPlain(value.span, &value);
        }
    }

    bool isGeneratedPassword(const NamedValue& value) const
    {
        constexpr std::size_t longestWritten = 512;
        return value.span.end - value.span.start <= longestWritten && value.name != bodyMark &&
               looksLikeGeneratedPassword(Readings(value.span.of(text_)).plainest()) &&
               kindOfName(value.name) != NameKind::Public;
    }

    /// Unescaped, a key with a slash in it would pass for several short segments.
    void judgeEscapedSegments(const NamedValue& path)
    {
        for (Span segment{path.span.start}; segment.start < path.span.end;
             segment.start = segment.end + 1) {
            segment.end = std::min(text_.find('/', segment.start), path.span.end);
            const auto written = segment.of(text_);
            if (containsIgnoringCase(written, "%2f") && looksRandom(percentDecoded(written)))
                addUnlessPlain(segment, &path);
        }
    }

    void findCopies()
    {
        Surroundings surroundings(values_);
        const auto host = search_.name == pathMark ? pathOf(text_).start : 0;
        for (const auto& match : search_.known->find(readings_)) {
            const auto* around = surroundings.at(match.span.start);
            if (match.span.start < host)
                continue;
            if (!isCommonplace(match.span.of(text_))) {
                found_.push_back({match.span, std::string(match.name)});
                continue;
            }
            // Only as a word of a value. With "password" for a password, the field keeps its name.
            const bool isWord = !isAlphanumeric(characterAt(text_, match.span.start - 1)) &&
                                !isAlphanumeric(characterAt(text_, match.span.end));
            if (isWord && around && (around->name != bodyMark || values_.size() == 1) &&
                kindOfName(around->name) != NameKind::Public)
                addUnlessPlain(match.span, around);
        }
    }

    std::vector<Credential> merged()
    {
        std::ranges::stable_sort(found_, {}, [](const Credential& one) { return one.span.start; });
        std::vector<Credential> apart;
        auto value = values_.begin();
        std::size_t plainUpTo = 0;
        for (auto& one : found_) {
            // The body's mark is only for what has no other name.
            for (; value != values_.end() && value->span.start <= one.span.start; ++value) {
                if (isPlain(value->name) && (value->name != bodyMark || values_.size() == 1))
                    plainUpTo = std::max(plainUpTo, value->span.end);
            }
            if (one.span.end <= plainUpTo)
                continue;
            if (apart.empty() || one.span.start >= apart.back().span.end)
                apart.push_back(std::move(one));
            else
                apart.back().span.end = std::max(apart.back().span.end, one.span.end);
        }
        return apart;
    }

    std::string text_;
    Readings readings_;
    const CredentialSearch& search_;
    std::vector<NamedValue> values_;
    std::vector<Credential> found_;
    std::size_t judgedUpTo_ = 0;
};

} // namespace

Inspection inspect(std::string_view text, const CredentialSearch& search)
{
    return Inspector(text, search).result();
}

bool isAmong(const std::vector<std::string>& marked, std::string_view name)
{
    return std::ranges::any_of(
        marked, [&](const std::string& one) { return equalsIgnoringCase(one, name); });
}

bool holdsSecret(std::string_view name, const SecretMarks& marks)
{
    return isAmong(marks.locked, name) || (!isAmong(marks.plain, name) && isCredentialName(name));
}

bool isCommonplace(std::string_view value)
{
    return value.size() < shortestPassword ||
           (std::ranges::all_of(value, isLetter) && !looksRandom(value));
}

} // namespace ratescope
