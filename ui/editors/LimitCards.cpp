#include "ui/editors/LimitCards.h"

#include "ui/editors/SettingsForm.h"
#include "ui/theme/Controls.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QLabel>

namespace ratescope {

LimitCards::LimitCards(ProfileDocument& document)
{
    auto* found = paragraph();
    found->setObjectName("foundLimits");
    add(card({found}));
    add(new SettingsForm(document, std::vector{&settingNamed("simulation.limit")}));
    const auto refresh = [found, &document] {
        const auto summary = document.aimedProfile().found.summary;
        found->setText(summary.empty() ? "No limit has been found yet." : qt(summary));
    };
    connect(&document, &ProfileDocument::changed, this, refresh);
    refresh();
}

} // namespace ratescope
