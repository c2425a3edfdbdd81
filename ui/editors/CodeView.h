#pragma once

#include <QWidget>

class QLineEdit;
class QsciLexer;
class QsciScintilla;

namespace ratescope {

/// Text with syntax colour, line numbers, search and copy. QScintilla stays behind this class.
class CodeView final : public QWidget {
    Q_OBJECT

public:
    enum class Language : std::uint8_t { Plain, Json, Markup, Headers, JavaScript, Python, Shell };
    enum class Access : std::uint8_t { Read, Edit };

    CodeView(const QString& name, Access access);

    /// The search field and the copy button, for the owner to put in a row of its own.
    QWidget* tools() const { return tools_; }

    /// The bytes that were set, as edited since.
    std::string text() const;
    void setText(std::string_view text);
    void setLanguage(Language language);

Q_SIGNALS:
    /// By the user.
    void edited();

protected:
    void changeEvent(QEvent* event) override;

private:
    enum class Seek : std::uint8_t { Here, Next, Previous };

    void makeTools(const QString& name);
    void find(Seek seek);
    void applyTheme();
    void fitLineNumbers();

    QsciScintilla* editor_;
    QsciLexer* lexer_ = nullptr;
    Language language_ = Language::Plain;
    QWidget* tools_;
    QLineEdit* sought_;
};

} // namespace ratescope
