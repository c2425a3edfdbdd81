#pragma once

#include <bitset>
#include <string>
#include <string_view>

namespace ratescope {

/// A set of HTTP error statuses, written like "408, 429, 500-504" or "429, 5xx".
class StatusSet {
public:
    /// Throws InputError.
    static StatusSet parse(std::string_view text);
    std::string format() const;

    bool contains(int status) const
    {
        return status >= first && status <= last && members_[status - first];
    }
    bool operator==(const StatusSet&) const = default;

private:
    static constexpr int first = 400;
    static constexpr int last = 599;
    std::bitset<last - first + 1> members_;
};

} // namespace ratescope
