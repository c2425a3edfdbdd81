#pragma once

#include "ui/editors/ProfileDocument.h"
#include "ui/editors/Sections.h"

namespace ratescope {

/// The limits of the profile.
class LimitCards final : public ScrollingPanel {
public:
    explicit LimitCards(ProfileDocument& document);
};

} // namespace ratescope
