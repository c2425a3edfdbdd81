#pragma once

#include <string>
#include <string_view>

namespace ratescope {

struct Finding {
    /// A stable name for scripts.
    std::string_view id;
    /// What was seen, and then the advice.
    std::string text;
    /// What to do about it, if anything.
    std::string_view advice;
};

/// `advice` must be a literal.
inline Finding advising(std::string_view id, const std::string& seen, std::string_view advice)
{
    return {id, advice.empty() ? seen : seen + " " + std::string(advice), advice};
}

} // namespace ratescope
