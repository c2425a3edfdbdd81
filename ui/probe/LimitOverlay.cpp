#include "ui/probe/LimitOverlay.h"

#include "core/base/Units.h"
#include "core/probe/diagnosis/Precision.h"
#include "ui/charts/Faded.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QPainter>

namespace ratescope {
namespace {

constexpr int roomPoints = 4000;

} // namespace

LimitOverlay::LimitOverlay(const ProbeResult& result)
{
    const auto& diagnosis = result.diagnosis;
    if (!areOneRule(diagnosis.candidates))
        return;
    const auto& candidate = diagnosis.candidates.front();
    if (const auto rate = sustainedRate(estimateOf(candidate))) {
        rate_ = rate->perSecond;
        rates_ = candidate.rate;
        const double capacity = candidate.best.spec.capacity;
        auto& lane = room_.emplace(RoomLane{.name = "fitted, of " + describeNumber(capacity)});
        for (const auto& [time, room] : candidate.best.roomDuring(
                 diagnosis.explained, diagnosis.explained.back().ended, roomPoints))
            lane.own.add(time, room / capacity);
    }
}

void LimitOverlay::paint(QPainter& painter, const PlotMap& map, Instant /*until*/) const
{
    if (!room_)
        return;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    const auto& area = map.area;
    const auto level = [&](double rate) { return std::max(map.y(rate), area.top()); };
    painter.fillRect(
        QRectF(QPointF(area.left(), level(rates_.high)), QPointF(area.right(), level(rates_.low))),
        faded(theme().text, 0.12F));
    painter.setPen(QPen(theme().text, 1.5, Qt::DashLine));
    painter.drawLine(QLineF(area.left(), level(rate_), area.right(), level(rate_)));
    painter.restore();
}

std::vector<LegendEntry> LimitOverlay::legend() const
{
    if (!room_)
        return {};
    return {{Symbol{Glyph::DashedLine, theme().text}, qt("fitted limit " + describeRate({rate_}))}};
}

} // namespace ratescope
