#pragma once

#include <QString>

#include <string_view>

namespace ratescope {

inline QString qt(std::string_view text)
{
    return QString::fromUtf8(text.data(), std::ssize(text));
}

/// Qt guesses whether a tooltip is markup. This one is certain to show `text` as it is.
inline QString plainTooltip(const QString& text)
{
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

/// In a menu, tab or button, a lone ampersand would become a shortcut.
inline QString plainCaption(QString text)
{
    return text.replace('&', "&&");
}

} // namespace ratescope
