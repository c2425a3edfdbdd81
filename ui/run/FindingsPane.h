#pragma once

#include "ui/run/RunModel.h"

#include <QElapsedTimer>
#include <QTextBrowser>

namespace ratescope {

/// A finished run's conclusion, checks and findings.
class FindingsPane final : public QTextBrowser {
public:
    explicit FindingsPane(RunModel& run);

protected:
    void changeEvent(QEvent* event) override;

private:
    void compose();

    RunModel& run_;
    QElapsedTimer sinceComposed_;
};

} // namespace ratescope
