#pragma once

#include "ui/editors/ProfileDocument.h"

#include <QWidget>

class QFormLayout;

namespace ratescope {

/// Editors for one group of the table of settings. Those with no effect are out of sight.
class SettingsForm final : public QWidget {
public:
    enum class Part : std::uint8_t { Common, Advanced };

    SettingsForm(ProfileDocument& document, std::string_view group, Part part = Part::Common);

    /// Puts a row of one's own above the others.
    void prependRow(const QString& label, QWidget* input);

private:
    QFormLayout* form_;
};

} // namespace ratescope
