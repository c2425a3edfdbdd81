#pragma once

#include <QFrame>

#include <functional>

class QHBoxLayout;
class QLabel;

namespace ratescope {

/// A message across the window that does not stop the user's work, with the actions it calls for.
class Banner final : public QFrame {
public:
    struct Choice {
        QString text;
        std::function<void()> action;
    };

    Banner();

    void inform(const QString& text, const std::vector<Choice>& choices = {});
    void complain(const QString& text, const std::vector<Choice>& choices = {});
    /// Changes the words and keeps the choices.
    void setText(const QString& text);
    /// Empty while it is out of sight.
    QString text() const;

private:
    QLabel* label_;
    QHBoxLayout* buttons_;
};

} // namespace ratescope
