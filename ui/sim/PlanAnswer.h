#pragma once

#include "core/tune/PlanWording.h"

#include <QWidget>

class QGridLayout;
class QLabel;

namespace ratescope {

/// The card that a plan opens with: the finish time, the policy, and the plan's lines.
class PlanAnswer final : public QWidget {
public:
    /// `button` stands in its top corner.
    explicit PlanAnswer(QWidget* button);

    void say(const std::string& headline, const std::string& policy,
             const std::vector<PlanLine>& lines = {});

private:
    QLabel* headline_;
    QLabel* policy_;
    QGridLayout* lines_;
};

} // namespace ratescope
