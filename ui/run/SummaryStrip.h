#pragma once

#include "core/results/Figures.h"
#include "ui/run/RunModel.h"

#include <QWidget>

class QLabel;

namespace ratescope {

/// The run in a row of figures, each above what it was in the previous run. Where they do not all
/// fit, the least important give way, so that none is cut off.
class SummaryStrip final : public QWidget {
public:
    explicit SummaryStrip(RunModel& model);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Tile {
        FigureKind kind{};
        QWidget* whole = nullptr;
        QLabel* caption = nullptr;
        QLabel* figure = nullptr;
        QLabel* change = nullptr;
        /// The most that it has needed in this run, so that its neighbours seldom move.
        int width = 0;
    };

    void refresh();
    QString captionFor(FigureKind kind, const Figure& figure) const;
    void showChange(const Tile& tile) const;
    void fitTiles();

    RunModel& model_;
    std::array<Tile, figureCount> tiles_;
};

} // namespace ratescope
