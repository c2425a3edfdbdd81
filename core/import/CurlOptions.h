#pragma once

#include <span>
#include <string>
#include <vector>

namespace ratescope {

struct CurlOption {
    /// The long name without its dashes. A word that is no option is a "url".
    std::string name;
    std::string value;
};

/// Spells out short, combined and --name=value options. Throws InputError.
std::vector<CurlOption> parseCurlOptions(std::span<const std::string> words);

/// Whether the option changes only what curl prints or saves, or asks for what RateScope does
/// anyway.
bool leavesRequestAlone(std::string_view name);

} // namespace ratescope
