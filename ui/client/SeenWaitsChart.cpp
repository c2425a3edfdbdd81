#include "ui/client/SeenWaitsChart.h"

#include "core/base/Units.h"
#include "ui/theme/Controls.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QPainter>

namespace ratescope {

SeenWaitsChart::SeenWaitsChart()
{
    setObjectName("auditWaits");
    setAccessibleName("The wait before each retry");
}

void SeenWaitsChart::showWaits(Waits waits, std::vector<Duration> typical)
{
    waits_ = std::move(waits);
    typical_ = std::move(typical);
    QStringList described;
    for (const auto wait : typical_)
        described.push_back(qt(describeDuration(wait)));
    setAccessibleDescription(described.join(", "));
    update();
}

void SeenWaitsChart::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme().line);
    painter.setBrush(theme().surface);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
    const auto inner = QRectF(rect()).adjusted(gap, gap / 2.0, -gap, -gap / 2.0);
    painter.setPen(theme().text);
    painter.drawText(inner, Qt::AlignTop, accessibleName());
    painter.setPen(theme().mutedText);
    const auto rungs = comparedRungs(waits_);
    if (rungs.empty())
        return painter.drawText(inner, Qt::AlignCenter, "No wait of its own has been seen.");
    painter.drawText(inner, Qt::AlignTop | Qt::AlignRight,
                     typical_.empty() ? "A dot for each run"
                                      : "A dot for each run, a bar for the typical wait");

    const double line = fontMetrics().height();
    const double axisWidth = fontMetrics().horizontalAdvance("8888 ms");
    const auto area = inner.adjusted(axisWidth + gap, line * 2, 0, -line * 2.3);
    const auto longest = std::ranges::max(rungs, {}, &Rung::highest).highest();
    const auto top =
        std::max<Duration>(shortestWaitAxis, std::chrono::ceil<std::chrono::seconds>(longest));
    const auto y = [&](Duration wait) {
        return area.bottom() - toSeconds(wait) / toSeconds(top) * area.height();
    };
    for (const auto level : {Duration(), top / 2, top}) {
        painter.fillRect(QRectF(area.left(), y(level), area.width(), 1), theme().grid);
        painter.drawText(QRectF(inner.left(), y(level) - line / 2, axisWidth, line), Qt::AlignRight,
                         qt(describeDuration(level)));
    }

    const double step = std::min(area.width() / static_cast<double>(rungs.size()), line * 9);
    auto wash = theme().accent;
    wash.setAlpha(70);
    for (std::size_t index = 0; index < rungs.size(); ++index) {
        const QRectF column(area.left() + step * static_cast<double>(index), area.bottom() + 3,
                            step, line);
        const double left = column.left() + step * 0.15;
        const double width = step * 0.7;
        painter.setPen(theme().mutedText);
        painter.drawText(column, Qt::AlignCenter,
                         QString(step > line * 4 ? "retry %1" : "%1").arg(index + 1));
        if (index < typical_.size()) {
            painter.fillRect(
                QRectF(QPointF(left, y(typical_[index])), QPointF(left + width, area.bottom())),
                wash);
            painter.setPen(theme().text);
            painter.drawText(column.translated(0, line), Qt::AlignCenter,
                             qt(describeDuration(typical_[index])));
        }
        // A run keeps its place across the columns.
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().accent);
        const auto& runs = waits_.runs;
        for (std::size_t run = 0; run < runs.size(); ++run) {
            const double across =
                (static_cast<double>(run) + 0.5) / static_cast<double>(runs.size());
            if (index < runs[run].size())
                painter.drawEllipse(QPointF(left + width * across, y(runs[run][index])), 2.5, 2.5);
        }
    }
}

} // namespace ratescope
