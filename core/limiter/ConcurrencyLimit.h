#pragma once

#include "core/limiter/LimiterSpec.h"

namespace ratescope {

/// Limits requests in progress. It cannot know when one will end, so it has no times to give.
class ConcurrencyLimit final : public CopyableLimiter<ConcurrencyLimit> {
public:
    explicit ConcurrencyLimit(const LimiterSpec& spec) : limit_(spec.capacity) {}

    bool admit(Instant /*now*/) override
    {
        if (active_ == limit_)
            return false;
        ++active_;
        return true;
    }

    void release() override { active_ -= active_ > 0 ? 1 : 0; }

    LimiterState state(Instant /*now*/) const override
    {
        return {.remaining = static_cast<double>(limit_ - active_)};
    }

private:
    std::uint32_t limit_;
    std::uint32_t active_ = 0;
};

} // namespace ratescope
