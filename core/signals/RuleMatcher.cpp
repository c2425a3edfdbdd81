#include "core/signals/RuleMatcher.h"

#include <nlohmann/json.hpp>

namespace ratescope {
namespace {

bool passes(const Condition& condition, std::string_view found)
{
    return condition.test == Condition::Test::Present ||
           std::ranges::any_of(condition.values, [&](const std::string& value) {
               return condition.test == Condition::Test::Equals
                          ? equalsIgnoringCase(trimmed(found), value)
                          : containsIgnoringCase(found, value);
           });
}

bool matchesStatus(std::string_view pattern, std::string_view status)
{
    return std::ranges::equal(
        pattern, status, [](char wanted, char digit) { return wanted == digit || wanted > '9'; });
}

} // namespace

std::optional<std::string> RuleMatcher::match(const Rule& rule)
{
    std::optional<std::string> found;
    for (const auto& condition : rule.conditions) {
        found = match(condition);
        if (!found)
            break;
    }
    return found;
}

std::optional<std::string> RuleMatcher::match(const Condition& condition)
{
    switch (condition.subject) {
    case Condition::Subject::Status: {
        const auto status = std::to_string(response_.status);
        const bool matched = std::ranges::any_of(
            condition.values, [&](const auto& pattern) { return matchesStatus(pattern, status); });
        return matched ? std::optional(status) : std::nullopt;
    }
    case Condition::Subject::Header: {
        const auto* header = findHeader(response_.headers, condition.name);
        return header && passes(condition, header->value) ? std::optional(header->value)
                                                          : std::nullopt;
    }
    case Condition::Subject::Body:
        return passes(condition, response_.body) ? std::optional(std::string()) : std::nullopt;
    case Condition::Subject::Json: break;
    }
    return matchJson(condition);
}

std::optional<std::string> RuleMatcher::matchJson(const Condition& condition)
{
    const auto path = split(condition.name, ".[]");
    const auto isInBody = [&](std::string_view key) {
        return response_.body.find(key) != std::string_view::npos;
    };
    if (!std::ranges::all_of(path, isInBody))
        return std::nullopt;
    if (!json_)
        json_ =
            std::make_shared<nlohmann::json>(nlohmann::json::parse(response_.body, nullptr, false));

    // A list of places to look, not recursion: the server chooses how deep its arrays nest.
    std::vector<std::pair<const nlohmann::json*, std::size_t>> places{{json_.get(), 0}};
    for (std::size_t next = 0; next < places.size(); ++next) {
        const auto [node, depth] = places[next];
        if (node->is_array()) {
            for (const auto& element : *node)
                places.emplace_back(&element, depth);
        } else if (depth < path.size()) {
            if (const auto member = node->find(path[depth]); member != node->end())
                places.emplace_back(&*member, depth + 1);
        } else if (!node->is_null()) {
            auto text = node->is_string()   ? node->get<std::string>()
                        : node->is_object() ? ""
                                            : node->dump();
            if (passes(condition, text))
                return text;
        }
    }
    return std::nullopt;
}

} // namespace ratescope
