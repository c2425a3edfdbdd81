#include "core/signals/Rule.h"

#include "core/base/Units.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

constexpr std::size_t maxRules = 200;

std::string_view unquoted(std::string_view text)
{
    if (text.size() < 2 || text.front() != '"')
        return text;
    if (text.back() == '"')
        return text.substr(1, text.size() - 2);
    const bool leftOpen = text.rfind('"') == 0;
    return leftOpen ? text.substr(1) : text;
}

/// Quotes can hold a line break, but one that is left open does not take in the next rule.
std::vector<std::string_view> splitRules(std::string_view text)
{
    std::vector<std::string_view> rules;
    while (!text.empty()) {
        const auto end = std::min(text.find('\n', text.find("->")), text.size());
        std::ranges::copy(split(text.substr(0, end), "\n;"), std::back_inserter(rules));
        text.remove_prefix(end);
    }
    return rules;
}

Condition parseCondition(std::string_view text)
{
    const auto operatorAt = std::min(text.find_first_of("=~"), text.size());
    const auto [subject, name] = splitOnce(trimmed(text.substr(0, operatorAt)), ' ');
    Condition condition{.name = std::string(name)};
    auto values = text.substr(std::min(operatorAt + 1, text.size()));
    if (operatorAt < text.size())
        condition.test =
            text[operatorAt] == '=' ? Condition::Test::Equals : Condition::Test::Contains;

    if (equalsIgnoringCase(subject, "status")) {
        values = values.empty() ? name : values;
        condition.name.clear();
        condition.test = Condition::Test::Equals;
    } else if (equalsIgnoringCase(subject, "body") && condition.test == Condition::Test::Contains) {
        condition.subject = Condition::Subject::Body;
    } else if (equalsIgnoringCase(subject, "header") && !name.empty()) {
        condition.subject = Condition::Subject::Header;
    } else if (equalsIgnoringCase(subject, "json") && !name.empty()) {
        condition.subject = Condition::Subject::Json;
    } else {
        throw InputError(fmt::format("\"{}\" is not a condition; write status 503, header NAME = "
                                     "VALUE, json PATH = VALUE or body ~ TEXT",
                                     trimmed(text)));
    }

    for (const auto value : split(values, "|")) {
        const bool isStatus =
            value.size() == 3 && value.find_first_not_of("0123456789xX") == std::string_view::npos;
        if (condition.subject == Condition::Subject::Status && !isStatus)
            throw InputError(
                fmt::format("\"{}\" is not a status; write 503, 5xx or 400|503", value));
        condition.values.emplace_back(unquoted(value));
    }
    if (condition.test != Condition::Test::Present && condition.values.empty())
        throw InputError(fmt::format("\"{}\" lacks a value", trimmed(text)));
    return condition;
}

void parseResult(Rule& rule, std::string_view text)
{
    auto [word, argument] = splitOnce(trimmed(text), ' ');
    if (!equalsIgnoringCase(word, "hint")) {
        rule.outcome = parseName<Outcome>(text);
        return;
    }
    rule.fallbackHint = readDuration(argument);
    if (rule.fallbackHint)
        return;
    const auto subject = rule.conditions.back().subject;
    if (subject != Condition::Subject::Header && subject != Condition::Subject::Json)
        throw InputError(
            "a hint is read from the last condition, which must be a header or a JSON field");
    rule.roundedDown = keyword(argument) == "rounded-down";
    rule.hintUnit = argument.empty() || rule.roundedDown ? TimeUnit::Auto : parseTimeUnit(argument);
}

Rule parseRule(std::string_view text)
{
    const auto arrow = text.rfind("->");
    if (arrow == std::string_view::npos)
        throw InputError("lacks \"->\"; write, say, status 503 -> throttled");
    Rule rule{.text = std::string(text)};
    std::string condition;
    for (const auto word : split(text.substr(0, arrow), " \t")) {
        if (equalsIgnoringCase(word, "and"))
            rule.conditions.push_back(parseCondition(std::exchange(condition, {})));
        else
            condition.append(word).append(" ");
    }
    rule.conditions.push_back(parseCondition(condition));
    parseResult(rule, text.substr(arrow + 2));
    return rule;
}

} // namespace

std::vector<Rule> parseRules(std::string_view text)
{
    const auto lines = splitRules(text);
    if (lines.size() > maxRules)
        throw InputError(fmt::format("there can be at most {} rules", maxRules));
    std::vector<Rule> rules;
    for (const auto line : lines)
        inField(fmt::format("rule {}", rules.size() + 1),
                [&] { rules.push_back(parseRule(line)); });
    return rules;
}

std::string formatRules(const std::vector<Rule>& rules)
{
    std::string text;
    for (const auto& rule : rules)
        text.append(text.empty() ? "" : "\n").append(rule.text);
    return text;
}

} // namespace ratescope
