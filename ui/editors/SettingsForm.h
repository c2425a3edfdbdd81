#pragma once

#include "core/settings/Setting.h"
#include "ui/editors/ProfileDocument.h"

#include <QWidget>

class QFormLayout;
class QLabel;

namespace ratescope {

/// Of one width in every form, so that the inputs of forms above each other line up.
QLabel* formLabel(const QString& text, QWidget* input);

/// Editors for one group of the table of settings. Those with no effect are out of sight.
class SettingsForm final : public QWidget {
public:
    enum class Part : std::uint8_t { Common, Advanced };

    /// `first` is an input of one's own to put above the others, labelled with its accessible name.
    SettingsForm(ProfileDocument& document, std::string_view group, Part part = Part::Common,
                 QWidget* first = nullptr)
        : SettingsForm(document, settingsIn(group), part, first)
    {
    }
    SettingsForm(ProfileDocument& document, const std::vector<const Setting*>& settings,
                 Part part = Part::Common, QWidget* first = nullptr);

    /// For a Section.
    static std::function<QWidget*()> maker(ProfileDocument& document, std::string_view group,
                                           Part part = Part::Common)
    {
        return [&document, group, part] { return new SettingsForm(document, group, part); };
    }

private:
    QFormLayout* form_;
};

} // namespace ratescope
