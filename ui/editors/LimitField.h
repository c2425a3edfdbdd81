#pragma once

#include "core/limits/KnownLimit.h"

#include <QWidget>

#include <functional>

class QLabel;
class QLineEdit;

namespace ratescope {

/// A line to type limits in. Under it stands what they mean, or what is wrong.
class LimitField final : public QWidget {
    Q_OBJECT

public:
    /// It may throw an InputError, which is then shown.
    using Taker = std::function<void(const std::vector<KnownLimit>&)>;

    LimitField(const QString& name, const QString& button, Taker take);

    void edit(const QString& text);

Q_SIGNALS:
    void taken();

private:
    void explain();
    void submit();
    void say(const QString& text, bool isProblem);

    Taker take_;
    QLineEdit* line_;
    QLabel* meaning_;
};

} // namespace ratescope
