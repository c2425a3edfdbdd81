#pragma once

#include "ui/editors/ProfileDocument.h"
#include "ui/editors/Sections.h"

namespace ratescope {

/// The preset, the common settings, a preview of the waits, and the rest folded away.
class PolicyPanel final : public ScrollingPanel {
public:
    explicit PolicyPanel(ProfileDocument& document);
};

} // namespace ratescope
