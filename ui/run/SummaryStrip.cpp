#include "ui/run/SummaryStrip.h"

#include "core/base/Units.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QHBoxLayout>
#include <QLabel>

namespace ratescope {
namespace {

constexpr int spaceAfterTile = 14;

/// For a long run, at the pace so far; otherwise empty.
QString timeLeftText(const Summary& summary)
{
    const auto& progress = summary.progress;
    const auto ended = static_cast<double>(progress.succeeded + progress.failed);
    if (summary.elapsed < 3s || ended < 10)
        return {};
    const auto left = scaled(summary.elapsed, static_cast<double>(progress.planned) / ended - 1);
    return left < 1min
               ? ""
               : qt(describeDuration(std::chrono::ceil<std::chrono::minutes>(left))) + " left";
}

int widthOf(const QLabel& label, const QString& text)
{
    return label.fontMetrics().horizontalAdvance(text);
}

} // namespace

SummaryStrip::SummaryStrip(RunModel& model) : model_(model)
{
    constexpr std::array objectNames{"Succeeded", "Failed", "Attempts",    "Throttled",
                                     "Wait",      "Rate",   "Latency p95", "Time"};
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 0, 0, 0);
    row->setSpacing(0);
    for (std::size_t place = 0; place < figureCount; ++place) {
        const auto& tile = tiles_[place] = {
            static_cast<FigureKind>(place), new QWidget, plainLabel({}, TextRole::Muted),
            plainLabel({}, TextRole::Figure), plainLabel({}, TextRole::Muted)};
        auto* column = new QVBoxLayout(tile.whole);
        column->setContentsMargins({});
        column->setSpacing(0);
        for (auto* label : {tile.caption, tile.figure, tile.change})
            column->addWidget(label);
        tile.whole->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        tile.whole->setToolTip(plainTooltip(qt(helpFor(tile.kind))));
        tile.figure->setObjectName(QString("summary ") + objectNames[place]);
        tile.change->setObjectName(QString("change ") + objectNames[place]);
        tile.caption->setBuddy(tile.figure);
        row->addWidget(tile.whole);
    }
    connect(&model_, &RunModel::replaced, this, [this] {
        for (auto& tile : tiles_)
            tile.width = 0;
    });
    for (const auto signal : {&RunModel::grew, &RunModel::stateChanged, &RunModel::requestChanged})
        connect(&model_, signal, this, &SummaryStrip::refresh);
    refresh();
}

void SummaryStrip::refresh()
{
    for (const auto& tile : tiles_) {
        const auto figure =
            figureOf(tile.kind, model_.summary(), model_.state() == RunState::Finished);
        tile.caption->setText(captionFor(tile.kind, figure));
        const bool isLoading = model_.state() == RunState::Loading;
        tile.figure->setText(model_.state() == RunState::Empty ? "–"
                             : isLoading                       ? "…"
                                                               : qt(figure.text));
        setStyleProperty(*tile.figure, "alarming", figure.isAlarming && !isLoading);
        showChange(tile);
    }
    fitTiles();
}

QString SummaryStrip::captionFor(FigureKind kind, const Figure& figure) const
{
    const auto& run = model_.store();
    if (const auto request = model_.request(); request && kind == FigureKind::Succeeded)
        return qt("Only " + printable(run.names().requests[*request]));
    if (kind != FigureKind::Time)
        return qt(figure.caption);
    if (model_.state() == RunState::Loading)
        return "Loading";
    if (run.info().kind == RunKind::Simulated)
        return "Simulated";
    if (model_.state() == RunState::Paused)
        return "Paused";
    const auto left = model_.state() == RunState::Running ? timeLeftText(run.summary()) : "";
    return left.isEmpty() ? qt(figure.caption) : left;
}

void SummaryStrip::showChange(const Tile& tile) const
{
    const auto* previous = model_.previousSummary();
    const bool compares =
        previous && areComparable(model_.previousRun()->summary(), model_.wholeRun()->summary());
    tile.change->setVisible(compares);
    if (!compares)
        return;
    const auto before = earlierFigureOf(tile.kind, *previous, model_.summary());
    const auto trend = model_.state() == RunState::Finished
                           ? trendOf(tile.kind, *previous, model_.summary())
                           : Trend::Unjudged;
    const auto was = qt(tile.kind == FigureKind::Succeeded ? grouped(previous->progress.succeeded)
                                                           : before.text);
    const bool rose = figureOf(tile.kind, model_.summary()).value > before.value;
    tile.change->setText(trend == Trend::Same       ? "as before"
                         : trend == Trend::Unjudged ? "was " + was
                                                    : (rose ? "▲ from " : "▼ from ") + was);
    setStyleProperty(*tile.change, "alarming", trend == Trend::Worse);
    setStyleProperty(*tile.change, "pleasing", trend == Trend::Better);
}

void SummaryStrip::fitTiles()
{
    int spare = contentsRect().width() - layout()->contentsMargins().left() + spaceAfterTile;
    // By how much each is needed.
    for (const auto kind :
         {FigureKind::Succeeded, FigureKind::Lost, FigureKind::Time, FigureKind::Throttled,
          FigureKind::Attempts, FigureKind::Rate, FigureKind::Wait, FigureKind::Latency}) {
        auto& tile = tiles_[static_cast<std::size_t>(kind)];
        tile.figure->ensurePolished();
        tile.width =
            std::max({tile.width, widthOf(*tile.figure, tile.figure->text()),
                      widthOf(*tile.figure, kind == FigureKind::Succeeded ? "000 / 000" : "00.0%"),
                      widthOf(*tile.caption, tile.caption->text()),
                      tile.change->isHidden() ? 0 : widthOf(*tile.change, tile.change->text())});
        const int needed = tile.width + spaceAfterTile;
        spare -= needed;
        tile.whole->setVisible(spare >= 0 || kind == FigureKind::Succeeded);
        static_cast<QHBoxLayout*>(layout())->setStretch(static_cast<int>(kind), needed);
    }
}

void SummaryStrip::resizeEvent(QResizeEvent* /*event*/)
{
    fitTiles();
}

} // namespace ratescope
