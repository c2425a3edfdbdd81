#pragma once

#include "core/audit/AuditTrial.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace ratescope {

class CommandEditor;

/// The program to audit, and the attempts that it has made against each scripted answer.
class AuditPanel final : public QWidget {
public:
    AuditPanel();

    CommandEditor& command() const { return *command_; }
    Duration timeLimit() const;
    void setRunning(bool running);
    void showTrials(const Trials& trials);

private:
    CommandEditor* command_;
    QComboBox* timeLimit_;
    /// For each case, its name and its attempts.
    std::vector<std::array<QLabel*, 2>> rows_;
};

} // namespace ratescope
