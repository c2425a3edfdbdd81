#pragma once

#include "ui/run/RunModel.h"

#include <QPlainTextEdit>

namespace ratescope {

/// A line for each of the latest retries and failures. It does no work while out of sight.
class LogPane final : public QPlainTextEdit {
public:
    explicit LogPane(RunModel& run);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void catchUp();

    RunModel& run_;
    std::size_t seen_ = 0;
};

} // namespace ratescope
