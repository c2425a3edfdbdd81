#pragma once

#include "core/signals/Rule.h"

// What particular APIs do, as rows of data. The parsers name no vendor.

namespace ratescope {

inline constexpr auto quotaHeaderPrefixes =
    names("ratelimit-",           // IETF drafts 1 to 6, GitLab, Docker Hub
          "x-ratelimit-",         // GitHub, Discord, OpenAI, Kong, Envoy, Reddit, Atlassian
          "x-rate-limit-",        // X, Okta
          "anthropic-ratelimit-", // Anthropic
          "x-hubspot-ratelimit-"  // HubSpot
    );

inline constexpr auto usedOfLimitHeaders =
    names("x-shopify-shop-api-call-limit", "sforce-limit-info");

inline constexpr auto retryAdviceHeaders = names("stripe-should-retry", "x-should-retry");

enum class QuotaRole : std::uint8_t { Limit, Remaining, Reset, ResetAfter, WindowMilliseconds };

/// The first that occurs in a header's name decides.
inline constexpr std::array<std::pair<std::string_view, QuotaRole>, 7> quotaRoles{{
    {"-reset-after-", QuotaRole::ResetAfter},
    {"-interval-milliseconds-", QuotaRole::WindowMilliseconds},
    {"-remaining-", QuotaRole::Remaining},
    {"-resettime-", QuotaRole::Reset},
    {"-reset-", QuotaRole::Reset},
    {"-limit-", QuotaRole::Limit},
    {"-max-", QuotaRole::Limit},
}};

/// The window that a quota's name gives away, as in X-RateLimit-Limit-Minute.
std::optional<Duration> windowNamed(std::string_view name);

/// In order of precedence.
const std::vector<Rule>& vendorRules();

} // namespace ratescope
