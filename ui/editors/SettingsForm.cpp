#include "ui/editors/SettingsForm.h"

#include "ui/editors/SettingField.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QFormLayout>
#include <QLabel>

namespace ratescope {

QLabel* formLabel(const QString& text, QWidget* input)
{
    auto* label = plainLabel(text);
    label->setMinimumWidth(label->fontMetrics().horizontalAdvance("Client certificate"));
    label->setBuddy(input);
    return label;
}

SettingsForm::SettingsForm(ProfileDocument& document, const std::vector<const Setting*>& settings,
                           Part part, QWidget* first)
    : form_(new QFormLayout(this))
{
    form_->setContentsMargins({});
    form_->setVerticalSpacing(4);
    if (first)
        form_->addRow(formLabel(first->accessibleName(), first), first);
    for (const auto* setting : settings) {
        if (setting->advanced != (part == Part::Advanced))
            continue;
        auto* field = new SettingField(*setting, document);
        if (setting->kind == SettingKind::Switch || setting->kind == SettingKind::Lines) {
            form_->addRow(field);
        } else {
            auto* label = formLabel(qt(setting->label), field->input());
            label->setToolTip(field->toolTip());
            form_->addRow(label, field);
        }
        const auto showIfItApplies = [this, field, setting, &document] {
            form_->setRowVisible(field, setting->appliesTo(document.profile()));
        };
        connect(&document, &ProfileDocument::changed, this, showIfItApplies);
        showIfItApplies();
    }
}

} // namespace ratescope
