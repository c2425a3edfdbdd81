#pragma once

#include "ui/run/RunModel.h"

#include <QTextBrowser>

namespace ratescope {

/// The selected attempt: what was decided and why, what was read, headers and body.
class DetailPane final : public QTextBrowser {
public:
    explicit DetailPane(RunModel& run);

    /// Adds the parts that come from disk. A late answer for another row is dropped.
    void showDetail(Row row, const AttemptDetail& detail);

protected:
    void changeEvent(QEvent* event) override;

private:
    void compose();

    RunModel& run_;
    std::optional<AttemptDetail> detail_;
};

} // namespace ratescope
