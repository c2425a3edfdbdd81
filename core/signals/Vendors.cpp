#include "core/signals/Vendors.h"

namespace ratescope {

std::optional<Duration> windowNamed(std::string_view name)
{
    constexpr std::array<std::pair<std::string_view, Duration>, 7> windows{{
        {"second", 1s},
        {"secondly", 1s},
        {"minute", 1min},
        {"hour", 1h},
        {"hourly", 1h},
        {"day", 24h},
        {"daily", 24h},
    }};
    for (const auto& [word, window] : windows) {
        if (word == name)
            return window;
    }
    return std::nullopt;
}

const std::vector<Rule>& vendorRules()
{
    static const std::string awsCodes =
        "Throttling|ThrottledException|RequestThrottled|TooManyRequestsException|"
        "ProvisionedThroughputExceededException|RequestLimitExceeded|SlowDown";
    static const auto rules = parseRules(
        // Azure, OpenAI and Traefik are more exact than the Retry-After they also send.
        "header retry-after-ms -> hint milliseconds\n"
        "header x-ms-retry-after-ms -> hint milliseconds\n"
        "header x-retry-in -> hint seconds\n"
        "header retry-after -> hint seconds\n"
        // Discord, Telegram, Google
        "status 4xx|5xx and json retry_after -> hint seconds\n"
        "status 4xx|5xx and json parameters.retry_after -> hint seconds\n"
        "status 4xx|5xx and json error.details.retryDelay -> hint rounded-down\n"
        // OpenAI: no wait refills an empty account.
        "status 429 and json error.code = insufficient_quota -> permanent\n"
        // GitHub
        "status 403 and body ~ \"secondary rate limit\" -> throttled\n"
        "status 403|429 and body ~ \"secondary rate limit\" -> hint 60s\n"
        // Google, Salesforce
        "status 403 and json error.errors.reason = rateLimitExceeded|userRateLimitExceeded -> "
        "throttled\n"
        "status 403 and json errorCode = REQUEST_LIMIT_EXCEEDED -> throttled\n"
        // Shopify GraphQL
        "status 200 and json errors.extensions.code = THROTTLED -> throttled\n"
        // AWS, in each of its protocols
        "status 400|503 and header x-amzn-errortype ~ " +
        awsCodes +
        " -> throttled\n"
        "status 400|503 and json __type ~ " +
        awsCodes +
        " -> throttled\n"
        "status 400|503 and json code ~ " +
        awsCodes +
        " -> throttled\n"
        "status 400|503 and body ~ "
        "<Code>Throttl|<Code>RequestThrottled|<Code>RequestLimitExceeded|<Code>SlowDown -> "
        "throttled\n");
    return rules;
}

} // namespace ratescope
