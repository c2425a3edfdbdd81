#include "ui/sim/PlanAnswer.h"

#include "ui/theme/Controls.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QBoxLayout>
#include <QLabel>

namespace ratescope {

PlanAnswer::PlanAnswer(QWidget* button)
    : headline_(paragraph({}, TextRole::Figure)), policy_(paragraph({}, TextRole::Heading)),
      lines_(new QGridLayout)
{
    headline_->setObjectName("planFinish");
    policy_->setObjectName("planPolicy");
    auto* top = new QGridLayout;
    top->setVerticalSpacing(2);
    top->addWidget(headline_, 0, 0);
    top->addWidget(policy_, 1, 0);
    top->addWidget(button, 0, 1, 2, 1, Qt::AlignTop);
    top->setColumnStretch(0, 1);
    lines_->setHorizontalSpacing(2 * gap);
    lines_->setVerticalSpacing(2);
    lines_->setColumnStretch(1, 1);

    auto* frame = card();
    auto* column = static_cast<QVBoxLayout*>(frame->layout());
    column->addLayout(top);
    column->addLayout(lines_);
    (new QVBoxLayout(this))->setContentsMargins({});
    layout()->addWidget(frame);
}

void PlanAnswer::say(const std::string& headline, const std::string& policy,
                     const std::vector<PlanLine>& lines)
{
    headline_->setText(qt(headline));
    policy_->setText(qt(policy));
    while (const std::unique_ptr<QLayoutItem> item{lines_->takeAt(0)})
        delete item->widget();
    for (int row = 0; const auto& line : lines) {
        auto* text = paragraph(qt(line.text), line.warns ? TextRole::Problem : TextRole::Body);
        text->setObjectName(qt("plan: " + line.label));
        lines_->addWidget(plainLabel(qt(line.label), TextRole::Muted), row, 0, Qt::AlignTop);
        lines_->addWidget(text, row++, 1);
    }
}

} // namespace ratescope
