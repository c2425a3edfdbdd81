#include "core/profile/Profile.h"

namespace ratescope {

Profile demoProfile()
{
    Profile profile{.name = "Demo", .request = {.url = std::string(demoTarget)}};
    profile.traffic = {.calls = 100, .concurrency = 16, .rate = Rate{25}};
    profile.policy.attempts = 10;
    profile.policy.backoff.cap = 4s;
    profile.demo.limiter = {.capacity = 20, .rate = {10}, .hint = HintStyle::Seconds};
    profile.demo.errorShare = 0.06;
    return profile;
}

} // namespace ratescope
