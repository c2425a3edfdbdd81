#include "ui/window/CaptionCard.h"

#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QHBoxLayout>
#include <QLabel>

namespace ratescope {

CaptionCard::CaptionCard(ProfileDocument& document, const RunModel& run)
{
    constexpr int longestCaption = 600;
    setProperty("card", true);
    auto* caption = paragraph();
    caption->setObjectName("caption");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 5, 6, 5);
    row->addWidget(caption, 1);
    const auto refresh = [this, caption, &document, &run] {
        caption->setText(qt(document.profile().caption).left(longestCaption));
        const auto& info = run.store().info();
        const bool foreign =
            run.state() != RunState::Empty &&
            (info.kind == RunKind::Watched || info.profile.name != document.profile().name);
        setHidden(caption->text().isEmpty() || foreign);
    };
    connect(&document, &ProfileDocument::changed, this, refresh);
    connect(&run, &RunModel::replaced, this, refresh);
    refresh();
}

void CaptionCard::add(QWidget* control)
{
    layout()->addWidget(control);
}

} // namespace ratescope
