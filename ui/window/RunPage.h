#pragma once

#include "ui/editors/ProfileDocument.h"

#include <QWidget>

class QTabWidget;
class QVBoxLayout;

namespace ratescope {

class CaptionCard;
class RunModel;
class RunView;

/// The live charts, beside the editors of what can change while they move.
class RunPage final : public QWidget {
public:
    RunPage(ProfileDocument& document, const RunModel& run, RunView& view);

    QWidget& traffic() const { return *traffic_; }
    QWidget& demo() const { return *demo_; }
    QWidget& policy() const { return *policy_; }
    CaptionCard& caption() const { return *caption_; }
    void addAboveCharts(QWidget* widget);
    /// Large type, with only the charts, their figures and the policy.
    void setPresenting(bool presenting);

private:
    QWidget* makeSidebar(ProfileDocument& document);

    RunView& view_;
    QWidget* traffic_;
    QWidget* demo_;
    QWidget* policy_;
    CaptionCard* caption_;
    QTabWidget* editorTabs_;
    QVBoxLayout* chartColumn_;
};

} // namespace ratescope
