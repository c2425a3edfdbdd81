#pragma once

#include "ui/editors/ProfileDocument.h"

#include <QFrame>

namespace ratescope {

/// The profile's caption, above the charts. With no caption it is hidden.
class CaptionCard final : public QFrame {
public:
    explicit CaptionCard(ProfileDocument& document);

    /// To the right of the text.
    void add(QWidget* control);
};

} // namespace ratescope
