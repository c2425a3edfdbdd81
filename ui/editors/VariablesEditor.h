#pragma once

#include "ui/editors/ProfileDocument.h"

#include <QWidget>

class QComboBox;
class QToolButton;

namespace ratescope {

class FieldTable;

/// The profile's variables, its environments, and the chosen environment's variables.
class VariablesEditor final : public QWidget {
    Q_OBJECT

public:
    explicit VariablesEditor(ProfileDocument& document);

Q_SIGNALS:
    void secretsRequested();

private:
    void addEnvironment();
    void refresh();

    ProfileDocument& document_;
    QComboBox* environment_;
    QToolButton* remove_;
    FieldTable* overrides_;
};

} // namespace ratescope
