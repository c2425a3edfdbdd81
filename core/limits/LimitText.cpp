#include "core/limits/LimitText.h"

#include "core/algorithms/Description.h"
#include "core/base/Nearest.h"
#include "core/base/Periods.h"
#include "core/base/Units.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <set>

namespace ratescope {
namespace {

/// One key of a SPEC.
struct Parameter {
    std::string_view key;
    bool (*appliesTo)(const Limit&);
    void (*read)(Limit&, std::string_view value);
    /// Nothing where it is left out, and empty for a key that stands alone.
    std::optional<std::string> (*write)(const Limit&);
    bool required = false;
};

std::uint32_t checkedCapacity(std::uint64_t count)
{
    if (count < 1 || count > maxCapacity)
        throw InputError("must be from 1 to " + grouped(maxCapacity));
    return static_cast<std::uint32_t>(count);
}

Duration checkedSpan(Duration span)
{
    if (span < 1ms || span > maxWindow)
        throw InputError("must be from 1 ms to " + describeDuration(maxWindow));
    return span;
}

void readCapacity(Limit& limit, std::string_view value)
{
    limit.rule.capacity = checkedCapacity(parseCount(value));
}

void readRate(Limit& limit, std::string_view value)
{
    limit.rule.rate = parseRate(value);
    if (limit.rule.rate < slowestRate || limit.rule.rate > fastestRate)
        throw InputError("must be from 1/day to 1000000/s");
}

bool isOn(std::string_view value)
{
    return value.empty() || parseSwitch(value);
}

std::optional<std::string> writtenIf(bool wanted, std::string_view value = {})
{
    return wanted ? std::optional<std::string>(value) : std::nullopt;
}

std::optional<std::string> writtenSpan(std::optional<Duration> span)
{
    return writtenIf(span.has_value(), formatDuration(span.value_or(0s)));
}

std::optional<std::string> writeCapacity(const Limit& limit)
{
    return std::to_string(limit.rule.capacity);
}

std::optional<std::string> writeAlignment(const Limit& limit)
{
    const auto& description = descriptionOf(limit.rule.algorithm);
    return writtenIf(description.resetsAtOnce() ||
                         limit.rule.alignment != description.usualAlignment(),
                     nameOf(limit.rule.alignment));
}

constexpr auto anyLimit = [](const Limit&) { return true; };
constexpr auto isBucket = [](const Limit& l) { return hasRate(l.rule.algorithm); };
constexpr auto isTimed = [](const Limit& l) { return !limitsConcurrency(l.rule.algorithm); };
using Value = std::string_view;

/// In the order they are written.
constexpr std::array<Parameter, 17> parameters{{
    {"rate", isBucket, readRate,
     [](const Limit& l) { return std::optional(formatRate(l.rule.rate)); }, true},
    {"capacity", isBucket, readCapacity, writeCapacity, true},
    {"limit", [](const Limit& l) { return l.statesAlgorithm && !isBucket(l); }, readCapacity,
     writeCapacity, true},
    {"window", [](const Limit& l) { return l.statesAlgorithm && hasWindow(l.rule.algorithm); },
     [](Limit& l, Value v) { l.rule.window = checkedSpan(parseDuration(v)); },
     [](const Limit& l) { return writtenSpan(l.rule.window); }, true},
    {"align", [](const Limit& l) { return descriptionOf(l.rule.algorithm).hasBoundaries; },
     [](Limit& l, Value v) { l.rule.alignment = parseName<Alignment>(v); }, writeAlignment},
    {"step", isBucket, [](Limit& l, Value v) { l.rule.step = checkedSpan(parseDuration(v)); },
     [](const Limit& l) { return writtenSpan(l.rule.step); }},
    {"name", anyLimit, [](Limit& l, Value v) { l.name = parseLimitWord(v); },
     [](const Limit& l) { return writtenIf(!l.name.empty(), l.name); }},
    {"unit", anyLimit, [](Limit& l, Value v) { l.unit = parseUnit(v); },
     [](const Limit& l) { return writtenIf(!l.unit.empty(), l.unit); }},
    {"on", anyLimit, [](Limit& l, Value v) { l.on = parseRequestNames(v); },
     [](const Limit& l) {
         return writtenIf(!l.on.empty(), fmt::format("{}", fmt::join(l.on, "+")));
     }},
    {"count-refusals", anyLimit, [](Limit& l, Value v) { l.rule.countsRefusals = isOn(v); },
     [](const Limit& l) { return writtenIf(l.rule.countsRefusals); }},
    {"lock-out", anyLimit, [](Limit& l, Value v) { l.lockOut = checkedSpan(parseDuration(v)); },
     [](const Limit& l) { return writtenSpan(l.lockOut); }},
    {"restart", anyLimit, [](Limit& l, Value v) { l.restarts = isOn(v); },
     [](const Limit& l) { return writtenIf(l.restarts); }},
    {"queue", isTimed,
     [](Limit& l, Value v) { l.queue = v.empty() ? maxWindow : checkedSpan(parseDuration(v)); },
     [](const Limit& l) { return l.queue == maxWindow ? writtenIf(true) : writtenSpan(l.queue); }},
    {"charge", anyLimit, [](Limit& l, Value v) { l.charging = parseName<Charging>(v); },
     [](const Limit& l) {
         return writtenIf(l.charging != Charging::Accepted, nameOf(l.charging));
     }},
    {"hint", anyLimit, [](Limit& l, Value v) { l.hint = parseName<HintStyle>(v); },
     [](const Limit& l) { return writtenIf(l.hint != HintStyle::None, nameOf(l.hint)); }},
    {"source", anyLimit, [](Limit& l, Value v) { l.source = parseName<LimitSource>(v); },
     [](const Limit& l) { return l.source ? writtenIf(true, nameOf(*l.source)) : std::nullopt; }},
    {"tested", anyLimit, [](Limit& l, Value v) { l.tested = checkedSpan(parseDuration(v)); },
     [](const Limit& l) { return writtenSpan(l.tested); }},
}};

std::string shortFormOf(const LimiterSpec& rule)
{
    const auto* period = namedPeriodOf(rule.window);
    return fmt::format("{}/{}", rule.capacity,
                       period ? std::string(period->symbol) : formatDuration(rule.window));
}

/// Writes out a count that begins the text as "30k" or "1.5M".
std::string withFullCount(std::string_view text)
{
    static const RE2 shortened(R"(([\d.]+) ?([kKM])\b(.*))");
    std::string count;
    std::string factor;
    std::string rest;
    if (!RE2::FullMatch(std::string(text), shortened, &count, &factor, &rest))
        return std::string(text);
    return formatNumber(parseNumber(count) * (factor == "M" ? 1e6 : 1e3)) + rest;
}

/// "100/min", "40 per 6s", "20rps", "30k tokens/min"
Limit readShortForm(std::string_view typed)
{
    const auto text = withFullCount(typed);
    static const RE2 parts(R"((?i)([\d.]*)(?: +([a-z][\w-]+) *(/|\bper ))?(.*))");
    std::string count;
    std::string noun;
    std::string per;
    std::string period;
    RE2::FullMatch(text, parts, &count, &noun, &per, &period);
    const double rate = parseRate(per.empty() ? text : count + " " + per + period).perSecond;
    const double amount = parseNumber(count);
    // Half a request a second is one in two seconds.
    const bool fraction = amount > 0 && amount < 1;
    if (!fraction && amount != std::floor(amount) && splitOnce(count, '.').second.size() != 3)
        throw InputError("needs a whole count, such as 5/2s for 2.5 a second");
    const auto capacity = checkedCapacity(fraction ? 1 : parseCount(count));
    return {.rule = {.algorithm = strictestAlgorithm,
                     .capacity = capacity,
                     .window = checkedSpan(fromSeconds(capacity / rate))},
            .unit = noun.empty() ? "" : parseUnit(noun),
            .statesAlgorithm = false};
}

bool isShortForm(std::string_view piece)
{
    return readDecimal(piece.substr(0, 1)).has_value();
}

bool beginsSpec(std::string_view piece)
{
    return isShortForm(piece) || piece.find(':') < piece.find('=');
}

void readParameter(Limit& limit, std::string_view key, std::string_view value)
{
    std::vector<std::string_view> known;
    for (const auto& parameter : parameters) {
        if (!parameter.appliesTo(limit))
            continue;
        if (parameter.key == key)
            return parameter.read(limit, value);
        known.push_back(parameter.key);
    }
    throw InputError(fmt::format("is not a parameter of {}, which takes {}{}",
                                 limit.statesAlgorithm ? std::string(nameOf(limit.rule.algorithm))
                                                       : shortFormOf(limit.rule),
                                 alternatives(known), didYouMean(key, known)));
}

Limit readSpec(std::vector<std::string_view> pieces)
{
    Limit limit;
    if (isShortForm(pieces.front())) {
        limit = inField(std::string(pieces.front()), [&] { return readShortForm(pieces.front()); });
        pieces.front() = {};
    } else {
        const auto [name, rest] = splitOnce(pieces.front(), ':');
        limit.rule.algorithm = parseName<Algorithm>(name);
        limit.rule.alignment = descriptionOf(limit.rule.algorithm).usualAlignment();
        pieces.front() = rest;
    }
    std::erase(pieces, std::string_view());

    const auto example = limit;
    std::set<std::string, std::less<>> given;
    for (const auto piece : pieces) {
        const auto pair = splitOnce(piece, '=');
        auto key = keyword(pair.first);
        key = key == "lockout" ? "lock-out" : key;
        if (!given.insert(key).second)
            throw InputError(key, "is given twice");
        inField(key, [&] { readParameter(limit, key, pair.second); });
    }
    for (const auto& parameter : parameters) {
        if (parameter.required && parameter.appliesTo(limit) && !given.contains(parameter.key))
            throw InputError(fmt::format("{} needs {}=…, as in {}", nameOf(limit.rule.algorithm),
                                         parameter.key, formatLimit(example)));
    }
    return limit;
}

/// So that the comma in 1,000 does not end a parameter. One in "limit=5,100/min" does.
std::string withoutThousandsCommas(std::string text)
{
    static const RE2 inShortForm(R"(((?:^|[;\n]|[^\d],)\s*\d+),(\d{3})\b)");
    static const RE2 inValue(R"((=\s*\d+),(\d{3}\s*(?:$|[,;\r\n])))");
    static const RE2 inRate(R"((?i)(rate\s*=\s*\d+),(\d{3})\b)");
    while (RE2::GlobalReplace(&text, inShortForm, R"(\1\2)") +
               RE2::GlobalReplace(&text, inValue, R"(\1\2)") +
               RE2::GlobalReplace(&text, inRate, R"(\1\2)") >
           0) {
    }
    return text;
}

} // namespace

std::string parseLimitWord(std::string_view text)
{
    static const RE2 allowed("[a-z0-9][a-z0-9.-]*");
    auto word = keyword(text);
    if (!RE2::FullMatch(word, allowed) || word.size() > longestLimitWord)
        throw InputError(fmt::format("\"{}\" is not a name of up to {} letters, digits and hyphens",
                                     trimmed(text), longestLimitWord));
    return word;
}

std::string parseUnit(std::string_view text)
{
    constexpr auto requests = names("requests", "request", "calls", "call", "req", "r");
    auto word = parseLimitWord(text);
    return std::ranges::find(requests, word) != requests.end() ? "" : word;
}

std::vector<std::string> parseRequestNames(std::string_view text)
{
    std::vector<std::string> requests;
    for (const auto name : split(text, "+"))
        requests.push_back(parseLimitWord(name));
    if (requests.empty())
        throw InputError("needs the names of requests, as in search+export");
    return requests;
}

void checkLimits(const Limits& limits)
{
    if (limits.size() > maxLimits)
        throw InputError(fmt::format("an API may have at most {} limits", maxLimits));
    std::set<std::string_view> taken;
    for (const auto& limit : limits) {
        if (!limit.name.empty() && !taken.insert(limit.name).second)
            throw InputError(fmt::format("two limits have the name \"{}\"", limit.name));
    }
}

Limits parseLimits(std::string_view text)
{
    constexpr std::size_t longestText = 16'384;
    if (text.size() > longestText)
        throw InputError(fmt::format("is longer than {} characters", grouped(longestText)));
    const auto plain = withoutThousandsCommas(std::string(text));
    Limits limits;
    for (const auto line : split(plain, ";\n")) {
        const auto pieces = split(line, ",");
        for (auto from = pieces.begin(); from != pieces.end();) {
            const auto to = std::find_if(from + 1, pieces.end(), beginsSpec);
            limits.push_back(readSpec({from, to}));
            from = to;
        }
    }
    if (limits.empty())
        throw InputError("needs a SPEC, such as 100/min or token-bucket:rate=20/s,capacity=11");
    checkLimits(limits);
    return limits;
}

Limit parseLimit(std::string_view text)
{
    auto limits = parseLimits(text);
    if (limits.size() > 1)
        throw InputError("takes only one SPEC");
    return limits.front();
}

std::string formatLimit(const Limit& limit)
{
    std::vector<std::string> pieces;
    if (!limit.statesAlgorithm)
        pieces.push_back(shortFormOf(limit.rule));
    for (const auto& parameter : parameters) {
        if (const auto value = parameter.write(limit); value && parameter.appliesTo(limit))
            pieces.push_back(
                fmt::format("{}{}{}", parameter.key, value->empty() ? "" : "=", *value));
    }
    return fmt::format(
        "{}{}", limit.statesAlgorithm ? fmt::format("{}:", nameOf(limit.rule.algorithm)) : "",
        fmt::join(pieces, ","));
}

std::string formatLimits(const Limits& limits)
{
    std::vector<std::string> specs(limits.size());
    std::ranges::transform(limits, specs.begin(), formatLimit);
    return fmt::format("{}", fmt::join(specs, "; "));
}

} // namespace ratescope
