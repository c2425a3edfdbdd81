#pragma once

#include <re2/re2.h>

#include <string_view>

namespace ratescope {

/// A regular expression over bytes, so that text which is not UTF-8 matches like any other.
/// The arguments after the text receive its groups.
class Pattern {
public:
    explicit Pattern(const std::string& expression) : expression_(expression, RE2::Latin1) {}

    template <class... Groups>
    bool matches(std::string_view text, Groups*... groups) const
    {
        return RE2::FullMatch({text.data(), text.size()}, expression_, groups...);
    }

    template <class... Groups>
    bool occursIn(std::string_view text, Groups*... groups) const
    {
        return RE2::PartialMatch({text.data(), text.size()}, expression_, groups...);
    }

    /// Removes a match from the start of `text`.
    template <class... Groups>
    bool take(std::string_view& text, Groups*... groups) const
    {
        re2::StringPiece rest(text.data(), text.size());
        const bool found = RE2::Consume(&rest, expression_, groups...);
        text.remove_prefix(text.size() - rest.size());
        return found;
    }

    std::string replacedIn(std::string text, const char* replacement) const
    {
        RE2::GlobalReplace(&text, expression_, replacement);
        return text;
    }

private:
    RE2 expression_;
};

/// Removes the first line from `text`, and returns it without its line break.
inline std::string_view takeLine(std::string_view& text)
{
    const auto line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

} // namespace ratescope
