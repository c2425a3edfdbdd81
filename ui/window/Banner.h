#pragma once

#include "ui/theme/Controls.h"

#include <QFrame>

namespace ratescope {

/// A message across the window that does not stop the user's work, with the actions it calls for.
class Banner final : public QFrame {
public:
    Banner();

    void inform(const QString& text, const std::vector<Link>& choices = {});
    void complain(const QString& text, const std::vector<Link>& choices = {});
    /// Changes the words and keeps the choices.
    void setText(const QString& text);
    /// Empty while it is out of sight.
    QString text() const;

private:
    QLabel* label_;
    QHBoxLayout* buttons_;
};

} // namespace ratescope
