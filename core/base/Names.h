#pragma once

#include "core/base/InputError.h"
#include "core/base/Text.h"

#include <algorithm>
#include <array>

namespace ratescope {

/// An enum gets its public spellings from an overload `namesOf(Enum)` beside it, which lists
/// them in the order of the enumerators. Files and scripts depend on these spellings.
template <class... Text>
constexpr auto names(Text... text)
{
    return std::array<std::string_view, sizeof...(Text)>{text...};
}

template <class Enum>
constexpr std::string_view nameOf(Enum value)
{
    return namesOf(value)[static_cast<std::size_t>(value)];
}

template <class Enum>
Enum parseName(std::string_view text)
{
    constexpr auto known = namesOf(Enum{});
    const auto found = std::ranges::find(known, keyword(text));
    if (found == known.end())
        throw InputError("\"" + std::string(trimmed(text)) + "\" is not one of " +
                         alternatives(known));
    return static_cast<Enum>(found - known.begin());
}

} // namespace ratescope
