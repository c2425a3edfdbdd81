#pragma once

#include "core/audit/Audit.h"
#include "ui/theme/Controls.h"

#include <QStackedWidget>

class QTextBrowser;

namespace ratescope {

class SeenWaitsChart;
class WorkBar;

/// The wide side of the Audit tab: how to begin, and then the verdict, the waits and the faults.
class AuditStage final : public QStackedWidget {
public:
    /// `uses` are offered for the policy that an audit has found.
    AuditStage(const Link& start, const std::vector<Link>& uses);

    void showGuide() { setCurrentIndex(0); }
    void showProgress(const Trials& trials, double done);
    /// `output` is that of a run that sent no request.
    void showAudit(const Audit& audit, const std::string& output);

protected:
    void changeEvent(QEvent* event) override;

private:
    void compose();

    QLabel* headline_;
    WorkBar* progress_;
    QWidget* uses_;
    SeenWaitsChart* chart_;
    QTextBrowser* faults_;
    QTextBrowser* habits_;
    /// Nothing while one is under way.
    std::optional<Audit> audit_;
    std::string output_;
};

} // namespace ratescope
