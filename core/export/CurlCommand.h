#pragma once

#include "core/profile/Profile.h"

namespace ratescope {

/// The profile's request as a curl command for bash. Secrets are shell variables in it, such as
/// "$API_TOKEN". Throws InputError.
std::string curlCommand(const Profile& profile);

/// `text` as one word for bash, quoted only if it has to be.
std::string shellWord(std::string_view text);

} // namespace ratescope
