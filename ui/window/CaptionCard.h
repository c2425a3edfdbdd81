#pragma once

#include "ui/editors/ProfileDocument.h"
#include "ui/run/RunModel.h"

#include <QFrame>

namespace ratescope {

/// The profile's caption, above the charts. It is hidden with no caption, and above a run of
/// something else.
class CaptionCard final : public QFrame {
public:
    CaptionCard(ProfileDocument& document, const RunModel& run);

    /// To the right of the text.
    void add(QWidget* control);
};

} // namespace ratescope
