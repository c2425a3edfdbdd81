#include "ui/theme/Theme.h"

#include "ui/theme/PlainText.h"

#include <QApplication>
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
    return QString(R"(
        QLabel[role="muted"] { color: %2; }
        QLabel[role="problem"], QLabel[role][alarming="true"] { color: %3; }
        QLabel[role][pleasing="true"] { color: %11; }
        QLabel[role="heading"], QToolButton[role="heading"] { font-weight: 600; }
        QLabel[role="figure"] { font-size: %8pt; font-weight: 600; }
        QToolButton[role="heading"] { border: 1px solid transparent; padding: 2px 0; text-align: left; }
        QToolButton[role="heading"]:focus { border-color: %4; border-radius: 3px; }
        QLineEdit { border: 1px solid %1; border-radius: 4px; padding: 2px 4px; background: %6; }
        QLineEdit:focus { border-color: %4; }
        QLineEdit[pending="true"], QPlainTextEdit[pending="true"] { border: 1px dashed %4; }
        QLineEdit[invalid="true"], QPlainTextEdit[invalid="true"] { border: 1px solid %3; }
        QPushButton, QToolButton[bar="true"] { background: %6; border: 1px solid %1; border-radius: 5px; padding: 4px 10px; }
        QPushButton:hover, QPushButton:focus, QToolButton[bar="true"]:hover, QToolButton[bar="true"]:focus { border-color: %4; }
        QPushButton:pressed, QToolButton[bar="true"]:pressed, QToolButton[bar="true"]:checked { background: %10; border-color: %4; }
        QPushButton:disabled, QToolButton[bar="true"]:disabled { background: none; }
        QToolButton[primary="true"] { font-weight: 600; }
        QToolButton[primary="true"]:enabled, QPushButton:default:enabled { background: %4; color: %5; border-color: %4; }
        QToolButton[primary="true"]:focus, QPushButton:default:focus { border-color: %9; }
        QToolButton[flat="true"] { border: 1px solid transparent; border-radius: 5px; padding: 2px; }
        QPushButton[link="true"] { background: none; border-color: transparent; color: %4; font-weight: 600; padding: 2px 6px; }
        QToolButton[flat="true"]:hover, QPushButton[link="true"]:hover { background: %10; }
        QToolButton[flat="true"]:focus, QPushButton[link="true"]:focus { border-color: %4; }
        QMenuBar { background: %6; border-bottom: 1px solid %1; }
        QMenuBar::item:selected { background: %10; }
        QStatusBar { background: %6; border-top: 1px solid %1; color: %2; min-height: 28px; }
        #rail { background: %6; border-right: 1px solid %1; }
        #rail QToolButton { border: 1px solid transparent; border-radius: 6px; padding: 6px 1px 3px; color: %2; }
        #rail QToolButton:hover { background: %7; }
        #rail QToolButton:checked { background: %10; color: %4; }
        #rail QToolButton:focus { border-color: %4; }
        QFrame[card="true"] { background: %6; border: 1px solid %1; border-radius: 6px; }
        QFrame[card="problem"] { background: %6; border: 1px solid %3; border-radius: 6px; }
        QTabWidget::pane { border: none; border-top: 1px solid %1; }
        QTabBar::tab { padding: 5px 8px; color: %2; border-bottom: 2px solid transparent; }
        QTabBar::tab:selected { color: %9; border-bottom-color: %4; }
        QTabBar::tab:focus { background: %1; }
        QHeaderView::section { background: %7; color: %2; border: none; border-bottom: 1px solid %1; padding: 2px 5px; }
        QTableView, QTreeView, QListView, QPlainTextEdit, QTextBrowser { border: 1px solid %1; }
        QChartView { border: 1px solid transparent; background: %6; }
        QTableView:focus, QListView:focus, QPlainTextEdit:focus, QTextBrowser:focus, QChartView:focus { border-color: %4; }
        QCheckBox::indicator:unchecked, QListView::indicator:unchecked { width: 12px; height: 12px; border: 1px solid %2; background: %6; }
        QCheckBox::indicator:unchecked:focus { border-color: %4; }
        QCheckBox::indicator:unchecked:disabled { border-color: %1; }
        QSplitter::handle { background: none; }
        QStatusBar::item { border: none; }
        QToolTip { background: %6; color: %9; border: 1px solid %1; padding: 3px; }
    )")
        .arg(colours.line.name(), colours.mutedText.name(), colours.problem.name(),
             colours.accent.name(), colours.onAccent.name(), colours.surface.name(),
             colours.window.name(), QString::number(QApplication::font().pointSizeF() * 1.35),
             colours.text.name(), colours.tint.name(), colours.hint.name());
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
