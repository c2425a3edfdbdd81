#pragma once

#include "ui/run/RunModel.h"

#include <QWidget>

class QLabel;

namespace ratescope {

/// The run in a row of figures.
class SummaryStrip final : public QWidget {
public:
    explicit SummaryStrip(RunModel& model);

private:
    struct Tile {
        QLabel* caption;
        QLabel* figure;
    };

    Tile addTile(const QString& name, const QString& help, int stretch);
    void refresh();

    RunModel& model_;
    Tile calls_;
    Tile failed_;
    Tile attempts_;
    Tile throttled_;
    Tile waited_;
    Tile rate_;
    Tile latency_;
    Tile time_;
};

} // namespace ratescope
