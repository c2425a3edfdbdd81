#include "ui/editors/CodeView.h"

#include "ui/theme/Controls.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QFontDatabase>
#include <QLineEdit>
#include <QShortcut>
#include <QToolButton>

// QScintilla's headers use the keywords that this project switches off.
#define signals Q_SIGNALS // NOLINT(readability-identifier-naming)
#define slots Q_SLOTS     // NOLINT(readability-identifier-naming)
#include <Qsci/qscilexerbash.h>
#include <Qsci/qscilexerjavascript.h>
#include <Qsci/qscilexerjson.h>
#include <Qsci/qscilexerproperties.h>
#include <Qsci/qscilexerpython.h>
#include <Qsci/qscilexerxml.h>
#include <Qsci/qsciscintilla.h>
#undef signals
#undef slots

namespace ratescope {
namespace {

using Sci = QsciScintillaBase;

/// Tab leaves it, as it does any other input.
class LeavableEditor final : public QsciScintilla {
protected:
    bool focusNextPrevChild(bool next) override
    {
        return QWidget::focusNextPrevChild(next); // NOLINT(bugprone-parent-virtual-call)
    }
};

QsciLexer* lexerFor(CodeView::Language language, QObject* parent)
{
    switch (language) {
    case CodeView::Language::Json: return new QsciLexerJSON(parent);
    case CodeView::Language::Markup: return new QsciLexerXML(parent);
    case CodeView::Language::Headers: return new QsciLexerProperties(parent);
    case CodeView::Language::JavaScript: return new QsciLexerJavaScript(parent);
    case CodeView::Language::Python: return new QsciLexerPython(parent);
    case CodeView::Language::Shell: return new QsciLexerBash(parent);
    case CodeView::Language::Plain: break;
    }
    return nullptr;
}

/// Every lexer numbers its styles in its own way, but they describe them in the same words.
QColor colourOfStyle(const QString& description)
{
    for (const auto& [word, colour] : {std::pair("comment", theme().mutedText),
                                       {"string", theme().codeString},
                                       {"IRI", theme().codeString},
                                       {"number", theme().codeNumber},
                                       {"keyword", theme().codeKeyword},
                                       {"property", theme().accent},
                                       {"key", theme().accent},
                                       {"tag", theme().accent}}) {
        if (description.contains(word, Qt::CaseInsensitive))
            return colour;
    }
    return theme().text;
}

} // namespace

CodeView::CodeView(const QString& name, Access access)
    : editor_(new LeavableEditor), tools_(new QWidget(this)), sought_(new QLineEdit)
{
    editor_->setObjectName(name);
    editor_->setAccessibleName(name);
    editor_->setUtf8(true);
    editor_->setEolMode(QsciScintilla::EolUnix);
    editor_->setReadOnly(access == Access::Read);
    editor_->setWrapMode(QsciScintilla::WrapWord);
    editor_->setWrapIndentMode(QsciScintilla::WrapIndentIndented);
    editor_->setTabWidth(4);
    editor_->setExtraDescent(2);
    editor_->setMarginLineNumbers(0, true);
    editor_->setMarginWidth(1, 0);
    editor_->SendScintilla(Sci::SCI_SETMARGINLEFT, 0UL, 6L);
    // The profile has one history, for all its editors.
    editor_->SendScintilla(Sci::SCI_SETUNDOCOLLECTION, 0UL);
    connect(editor_, &QsciScintilla::textChanged, this, &CodeView::edited);
    connect(editor_, &QsciScintilla::linesChanged, this, &CodeView::fitLineNumbers);

    (new QVBoxLayout(this))->setContentsMargins({});
    layout()->addWidget(editor_);
    setFocusProxy(editor_);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    makeTools(name);
    applyTheme();
}

void CodeView::makeTools(const QString& name)
{
    sought_->setObjectName("Find in " + name);
    sought_->setAccessibleName(sought_->objectName());
    sought_->setPlaceholderText("Find");
    sought_->setToolTip("Enter finds the next, and Shift+Enter the one before (Ctrl+F)");
    sought_->addAction(iconOf(Icon::Search), QLineEdit::LeadingPosition);
    sought_->setMaximumWidth(fontMetrics().averageCharWidth() * 22);
    connect(sought_, &QLineEdit::textEdited, this, [this] { find(Seek::Here); });
    connect(sought_, &QLineEdit::returnPressed, this, [this] { find(Seek::Next); });
    new QShortcut(
        Qt::SHIFT | Qt::Key_Return, sought_, [this] { find(Seek::Previous); }, Qt::WidgetShortcut);
    new QShortcut(
        QKeySequence::Find, editor_,
        [this] {
            sought_->setFocus();
            sought_->selectAll();
        },
        Qt::WidgetWithChildrenShortcut);

    auto* row = new QHBoxLayout(tools_);
    row->setContentsMargins({});
    row->addWidget(sought_);
    row->addWidget(iconButton(Icon::Copy, {"Copy " + name.toLower(), [this] {
                                               QApplication::clipboard()->setText(qt(text()));
                                           }}));
    tools_->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
}

std::string CodeView::text() const
{
    return {static_cast<const char*>(editor_->SendScintillaPtrResult(Sci::SCI_GETCHARACTERPOINTER)),
            static_cast<std::size_t>(editor_->length())};
}

void CodeView::setText(std::string_view text)
{
    if (text == this->text())
        return;
    const QSignalBlocker quiet(this);
    const bool readOnly = editor_->isReadOnly();
    editor_->setReadOnly(false);
    editor_->SendScintilla(Sci::SCI_CLEARALL);
    editor_->SendScintilla(Sci::SCI_APPENDTEXT, text.size(), text.data());
    editor_->setReadOnly(readOnly);
}

void CodeView::setLanguage(Language language)
{
    if (std::exchange(language_, language) == language)
        return;
    const std::unique_ptr<QsciLexer> former(std::exchange(lexer_, lexerFor(language, this)));
    editor_->setLexer(lexer_);
    applyTheme();
}

void CodeView::find(Seek seek)
{
    const auto from = editor_->SendScintilla(seek == Seek::Next ? Sci::SCI_GETSELECTIONEND
                                                                : Sci::SCI_GETSELECTIONSTART);
    int line = 0;
    int index = 0;
    editor_->lineIndexFromPosition(static_cast<int>(from), &line, &index);
    const bool found = editor_->findFirst(sought_->text(), false, false, false, true,
                                          seek != Seek::Previous, line, index);
    if (!found)
        editor_->setCursorPosition(line, index);
    setStyleProperty(*sought_, "invalid", !found && !sought_->text().isEmpty());
}

void CodeView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        applyTheme();
}

void CodeView::applyTheme()
{
    auto type = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    type.setPointSizeF(QApplication::font().pointSizeF());
    if (lexer_) {
        lexer_->setDefaultPaper(theme().surface);
        lexer_->setPaper(theme().surface);
        lexer_->setFont(type);
        for (int style = 0; style < Sci::STYLE_DEFAULT; ++style)
            lexer_->setColor(colourOfStyle(lexer_->description(style)), style);
    } else {
        editor_->setFont(type);
        editor_->setPaper(theme().surface);
        editor_->setColor(theme().text);
    }
    editor_->SendScintilla(Sci::SCI_STYLESETBACK, Sci::STYLE_DEFAULT, theme().surface);
    editor_->setMarginsFont(type);
    editor_->setMarginsBackgroundColor(theme().surface);
    editor_->setMarginsForegroundColor(theme().mutedText);
    editor_->setCaretForegroundColor(theme().text);
    editor_->setSelectionBackgroundColor(theme().accent);
    editor_->setSelectionForegroundColor(theme().onAccent);
    fitLineNumbers();
}

void CodeView::fitLineNumbers()
{
    editor_->setMarginWidth(0, QString::number(std::max(editor_->lines(), 10)) + "0");
}

} // namespace ratescope
