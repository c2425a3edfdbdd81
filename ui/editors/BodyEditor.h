#pragma once

#include "ui/editors/ProfileDocument.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;

namespace ratescope {

class CodeView;
class EmptyState;
class FieldTable;
class ScrollingPanel;

/// The body's type, and the editor that goes with it.
class BodyEditor final : public QWidget {
public:
    explicit BodyEditor(ProfileDocument& document);

private:
    void chooseKind(BodyKind kind);
    void editBody(const std::function<void(Body&)>& change);
    void refresh();
    void explainLongLine(const Body& body);

    ProfileDocument& document_;
    QComboBox* kind_;
    CodeView* text_;
    QLabel* warning_;
    QLabel* longLine_;
    QWidget* breakLines_;
    QWidget* locks_;
    FieldTable* fields_;
    QWidget* fileRow_;
    QLineEdit* file_;
    ScrollingPanel* others_;
    EmptyState* none_;
};

} // namespace ratescope
