#pragma once

#include "ui/editors/ProfileDocument.h"

#include <QFrame>

class QHBoxLayout;

namespace ratescope {

/// What is simulated, in one row: the limit, the latency and the number of clients.
class SimulationBar final : public QFrame {
public:
    explicit SimulationBar(ProfileDocument& document);

    void prepend(QWidget* widget);
    void append(QWidget* widget);

private:
    QHBoxLayout* row_;
};

} // namespace ratescope
