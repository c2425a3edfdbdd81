#include "ui/editors/PolicyPanel.h"

#include "core/retry/Presets.h"
#include "ui/editors/SettingField.h"
#include "ui/editors/SettingsForm.h"
#include "ui/editors/WaitPreview.h"
#include "ui/theme/PlainText.h"

#include <QComboBox>

namespace ratescope {
namespace {

QWidget* makePresetChoice(ProfileDocument& document)
{
    auto* choice = new QComboBox;
    choice->setObjectName("preset");
    choice->setAccessibleName("Preset");
    choice->setPlaceholderText("custom");
    for (const auto& preset : presets()) {
        choice->addItem(qt(preset.name));
        choice->setItemData(choice->count() - 1, plainTooltip(qt(preset.summary)), Qt::ToolTipRole);
    }
    QObject::connect(choice, &QComboBox::textActivated, &document,
                     [&document](const QString& name) {
                         document.edit("Preset", [&](Profile& profile) {
                             profile.policy = presetNamed(name.toStdString()).policy;
                         });
                         document.endStep();
                     });
    const auto showMatch = [choice, &document] {
        const auto* preset = presetMatching(document.profile().policy);
        choice->setCurrentIndex(preset ? choice->findText(qt(preset->name)) : -1);
    };
    QObject::connect(&document, &ProfileDocument::changed, choice, showMatch);
    showMatch();
    return ignoringWheel(choice);
}

} // namespace

PolicyPanel::PolicyPanel(ProfileDocument& document)
{
    auto* preset = makePresetChoice(document);
    setFocusProxy(preset);
    add(new SettingsForm(document, "policy", SettingsForm::Part::Common, preset));
    add(new WaitPreview(document));
    addSection("More policy settings",
               SettingsForm::maker(document, "policy", SettingsForm::Part::Advanced));
}

} // namespace ratescope
