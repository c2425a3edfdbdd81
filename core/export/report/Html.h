#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

namespace ratescope {

/// Markup. Text gets into it only escaped, so what a user or a server wrote stays text.
class Html {
public:
    Html() = default;
    explicit Html(std::string_view text);

    /// Formats `pattern`, which is markup, escaping each argument that is a string.
    template <std::size_t length, class... Arguments>
    static Html of(const char (&pattern)[length], const Arguments&... arguments)
    {
        Html html;
        html.markup_ = fmt::format(fmt::runtime(pattern), safe(arguments)...);
        return html;
    }

    const std::string& markup() const { return markup_; }
    Html& operator+=(const Html& more)
    {
        markup_ += more.markup_;
        return *this;
    }

private:
    template <class Argument>
    static auto safe(const Argument& argument)
    {
        if constexpr (std::is_arithmetic_v<Argument>)
            return argument;
        else
            return Html(argument).markup_;
    }

    std::string markup_;
};

using TableRows = std::vector<std::vector<std::string>>;

/// Nothing for an empty `body`.
Html htmlSection(std::string_view heading, const Html& body);
Html htmlList(const std::vector<std::string>& items);
/// The first row holds the headings.
Html htmlTable(const TableRows& rows);

struct HtmlFigure {
    std::string name;
    std::string value;
    bool isAlarming = false;
};

/// A row of large numbers, each under its name.
Html htmlFigures(const std::vector<HtmlFigure>& figures);

} // namespace ratescope
