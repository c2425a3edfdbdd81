#pragma once

#include "core/limits/KnownLimit.h"

#include <QFrame>

class QHBoxLayout;
class QVBoxLayout;

namespace ratescope {

/// One limit in plain words: its rule, its source, what it covers and how far it was tested.
class LimitCard final : public QFrame {
public:
    explicit LimitCard(const KnownLimit& known);

    /// In the top right corner.
    void addButton(QWidget* button);
    void addBelow(QWidget* part);

private:
    QHBoxLayout* top_;
    QVBoxLayout* column_;
};

} // namespace ratescope
