#pragma once

#include "ui/run/RunModel.h"

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

class QComboBox;
class QSlider;
class QToolButton;

namespace ratescope {

/// Plays a finished run again. It is in sight only during a replay.
class ReplayBar final : public QWidget {
public:
    explicit ReplayBar(RunModel& run);

    /// From the beginning.
    void start();

private:
    void setPlaying(bool playing);
    void advance();
    void stepToNextDecision();
    void seek(Instant time);

    RunModel& run_;
    QToolButton* play_;
    QSlider* scrubber_;
    QComboBox* speed_;
    QTimer frame_;
    QElapsedTimer sinceFrame_;
};

} // namespace ratescope
