#pragma once

#include "ui/editors/ProfileDocument.h"

#include <QDialog>

namespace ratescope {

/// Shows a probe's budgets before it starts. Start stays off until every statement is ticked.
class ProbeDialog final : public QDialog {
public:
    ProbeDialog(QWidget* parent, ProfileDocument& document, const std::string& target,
                const std::vector<std::string>& statements);
};

} // namespace ratescope
