#pragma once

#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QFontDatabase>
#include <QTextCursor>
#include <QTextEdit>

namespace ratescope {

/// Fills a text view paragraph by paragraph. Nothing passes through markup.
class TextWriter {
public:
    explicit TextWriter(QTextEdit& view) : view_(view), cursor_((view.clear(), view.document()))
    {
        cursor_.beginEditBlock();
    }

    ~TextWriter()
    {
        cursor_.endEditBlock();
        view_.moveCursor(QTextCursor::Start);
    }

    void write(std::string_view text, TextRole role = TextRole::Body, int spaceAbove = 3)
    {
        QTextCharFormat format;
        format.setForeground(role == TextRole::Muted     ? theme().mutedText
                             : role == TextRole::Problem ? theme().problem
                                                         : theme().text);
        format.setFontWeight(role == TextRole::Heading ? QFont::DemiBold : QFont::Normal);
        add(text, format, spaceAbove);
    }

    void writeCode(std::string_view title, std::string_view text)
    {
        write(title, TextRole::Muted, 8);
        QTextCharFormat format;
        format.setFontFamilies({QFontDatabase::systemFont(QFontDatabase::FixedFont).family()});
        add(trimmed(text), format, 0);
    }

private:
    void add(std::string_view text, const QTextCharFormat& format, int spaceAbove)
    {
        QTextBlockFormat block;
        block.setTopMargin(spaceAbove);
        if (!cursor_.atStart())
            cursor_.insertBlock(block);
        cursor_.insertText(qt(text), format);
    }

    QTextEdit& view_;
    QTextCursor cursor_;
};

} // namespace ratescope
