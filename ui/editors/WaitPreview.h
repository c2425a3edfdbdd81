#pragma once

#include "ui/editors/ProfileDocument.h"

#include <QWidget>

namespace ratescope {

/// The waits that the policy would choose with no hint: a column for each retry, its jitter band,
/// and the worst-case total.
class WaitPreview final : public QWidget {
public:
    explicit WaitPreview(ProfileDocument& document);

    QSize sizeHint() const override { return {1, fontMetrics().height() * 6}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();

    ProfileDocument& document_;
    std::vector<WaitBand> bands_;
};

} // namespace ratescope
