#include "ui/theme/Theme.h"

#include "ui/theme/PlainText.h"

#include <QApplication>
#include <QFile>
#include <QLabel>
#include <QStyle>

namespace ratescope {
namespace {

const Theme lightTheme{
    .window = 0xf3f4f6,
    .surface = 0xffffff,
    .text = 0x1c2430,
    .mutedText = 0x5b6675,
    .line = 0xcfd5dd,
    .grid = 0xe9ecf0,
    .accent = 0x0b63ad,
    .onAccent = 0xffffff,
    .tint = 0xe2eef9,
    .problem = 0xb3261e,
    .codeString = 0x0a7551,
    .codeNumber = 0xa15400,
    .codeKeyword = 0x8b3a9e,
    .waitBar = 0xc3cad4,
    .backoff = 0x46526a,
    .hint = 0x00875f,
    .outcomes = {0x0b72b8, 0xe69500, 0xa6499b, 0xb3261e},
};

const Theme darkTheme{
    .window = 0x1b1f26,
    .surface = 0x12151a,
    .text = 0xe4e8ee,
    .mutedText = 0x9aa5b4,
    .line = 0x39414d,
    .grid = 0x242a33,
    .accent = 0x4aa3e8,
    .onAccent = 0x08131d,
    .tint = 0x1a2e42,
    .problem = 0xff8578,
    .codeString = 0x6fd3a8,
    .codeNumber = 0xf0b45c,
    .codeKeyword = 0xd79be8,
    .waitBar = 0x47515f,
    .backoff = 0xbac4d4,
    .hint = 0x3cc99a,
    .outcomes = {0x4aa3e8, 0xf5bd3c, 0xd58bcb, 0xff6150},
};

QPalette paletteFor(const Theme& colours)
{
    QPalette palette(colours.window.lighter(colours.window.lightness() < 128 ? 150 : 102),
                     colours.window);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role,
                         colours.mutedText.darker(colours.window.lightness() < 128 ? 150 : 65));
    }
    palette.setColor(QPalette::Base, colours.surface);
    palette.setColor(QPalette::AlternateBase, colours.window);
    palette.setColor(QPalette::ToolTipBase, colours.surface);
    palette.setColor(QPalette::PlaceholderText, colours.mutedText);
    palette.setColor(QPalette::Highlight, colours.accent);
    palette.setColor(QPalette::HighlightedText, colours.onAccent);
    palette.setColor(QPalette::Link, colours.accent);
    palette.setColor(QPalette::Mid, colours.line);
    return palette;
}

QString styleSheetFor(const Theme& colours)
{
    QFile file(":/theme/style.qss");
    auto sheet = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    for (const auto& [name, colour] : {std::pair("@window", colours.window),
                                       {"@surface", colours.surface},
                                       {"@text", colours.text},
                                       {"@muted", colours.mutedText},
                                       {"@line", colours.line},
                                       {"@grid", colours.grid},
                                       {"@accent", colours.accent},
                                       {"@onAccent", colours.onAccent},
                                       {"@tint", colours.tint},
                                       {"@good", colours.hint},
                                       {"@problem", colours.problem}})
        sheet.replace(name, colour.name());
    return sheet.replace("@figureSize",
                         QString("%1pt").arg(QApplication::font().pointSizeF() * figureScale));
}

} // namespace

const Theme& theme()
{
    return QApplication::palette().color(QPalette::Window).lightness() < 128 ? darkTheme
                                                                             : lightTheme;
}

void applyAppearance(Appearance appearance)
{
    // Asked once, before this function's own palette hides the desktop's.
    static const Theme& desktop = theme();
    const auto& colours = appearance == Appearance::System ? desktop
                          : appearance == Appearance::Dark ? darkTheme
                                                           : lightTheme;
    if (qApp->styleSheet().isEmpty() && QApplication::style()->name() != "fusion")
        QApplication::setStyle("Fusion");
    QApplication::setPalette(paletteFor(colours));
    qApp->setStyleSheet(styleSheetFor(colours));
}

QLabel* plainLabel(const QString& text, TextRole role)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", qt(nameOf(role)));
    return label;
}

QLabel* paragraph(const QString& text, TextRole role)
{
    auto* label = plainLabel(text, role);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // One long word, such as a path, must not widen the window.
    label->setMinimumWidth(1);
    return label;
}

void setStyleProperty(QWidget& widget, const char* name, const QVariant& value)
{
    if (widget.property(name) == value)
        return;
    widget.setProperty(name, value);
    widget.style()->polish(&widget);
    widget.update();
}

} // namespace ratescope
