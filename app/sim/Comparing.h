#pragma once

#include "app/platform/Background.h"
#include "app/sim/Contest.h"
#include "ui/sim/ComparePane.h"
#include "ui/window/MainWindow.h"

#include <deque>

namespace ratescope {

class RunController;
class SecretsController;

/// Sets policies and runs side by side.
class Comparing final : public QObject {
public:
    Comparing(MainWindow& window, ProfileDocument& document, RunModel& run,
              SecretsController& secrets, RunController& runs);

    /// Once, for the Plan page.
    QWidget* makePane();
    void open();
    /// In place of whatever was being compared.
    void compareRecordings(const QStringList& paths);

private:
    using Contender = ComparePane::Contender;

    void rememberRun();
    void addRecording();
    void load(const QStringList& paths);
    void exportReport();
    void refresh();
    void compare(const std::vector<Contender>& contenders);

    MainWindow& window_;
    ProfileDocument& document_;
    RunModel& run_;
    SecretsController& secrets_;
    std::deque<Contender> recent_;
    Contest shown_;
    ComparePane* pane_ = nullptr;
    Background comparer_{400ms};
    Background files_;
};

} // namespace ratescope
