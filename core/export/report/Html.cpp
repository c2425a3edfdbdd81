#include "core/export/report/Html.h"

namespace ratescope {

Html::Html(std::string_view text)
{
    for (const char c : text) {
        if (std::string_view("&<>\"'").find(c) != std::string_view::npos)
            markup_ += fmt::format("&#{};", static_cast<int>(c));
        else
            markup_ += static_cast<unsigned char>(c) < ' ' && c != '\n' ? ' ' : c;
    }
}

Html htmlSection(std::string_view heading, const Html& body)
{
    return body.markup().empty() ? Html()
                                 : Html::of("<section><h2>{}</h2>\n{}</section>\n", heading, body);
}

Html htmlList(const std::vector<std::string>& items)
{
    Html list;
    for (const auto& item : items)
        list += Html::of("<li>{}</li>\n", item);
    return items.empty() ? Html() : Html::of("<ul>\n{}</ul>\n", list);
}

Html htmlTable(const TableRows& rows)
{
    Html table;
    for (const auto& row : rows) {
        Html cells;
        for (const auto& cell : row)
            cells +=
                &row == rows.data() ? Html::of("<th>{}</th>", cell) : Html::of("<td>{}</td>", cell);
        table += Html::of("<tr>{}</tr>\n", cells);
    }
    return rows.size() < 2 ? Html()
                           : Html::of("<div class=\"wide\"><table>\n{}</table></div>\n", table);
}

Html htmlFigures(const std::vector<HtmlFigure>& figures)
{
    Html list;
    for (const auto& [name, value, isAlarming] : figures)
        list += Html::of("<div><dt>{}</dt><dd class=\"{}\">{}</dd></div>", name,
                         isAlarming ? "lost" : "", value);
    return Html::of("<dl>{}</dl>\n", list);
}

} // namespace ratescope
