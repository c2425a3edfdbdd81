#pragma once

#include "core/http/Header.h"
#include "core/signals/Rule.h"

#include <nlohmann/json_fwd.hpp>

#include <memory>

namespace ratescope {

struct ResponseView {
    int status = 0;
    std::span<const Header> headers;
    /// The start of the body will do.
    std::string_view body;
    WallTime received;
};

/// Tries rules on one response. The body is parsed at most once, and only if a rule could match.
class RuleMatcher {
public:
    explicit RuleMatcher(const ResponseView& response) : response_(response) {}

    /// If every condition holds, the value that the last one found.
    std::optional<std::string> match(const Rule& rule);

private:
    std::optional<std::string> match(const Condition& condition);
    std::optional<std::string> matchJson(const Condition& condition);

    ResponseView response_;
    std::shared_ptr<nlohmann::json> json_;
};

} // namespace ratescope
