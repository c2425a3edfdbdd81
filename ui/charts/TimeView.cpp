#include "ui/charts/TimeView.h"

namespace ratescope {
namespace {

constexpr Duration shortestView = 1ms;
/// A run that has just begun would otherwise race across the chart.
constexpr Duration shortestLiveView = 5s;

} // namespace

void TimeView::setRunLength(Duration length, bool stillGrowing)
{
    const auto shown =
        std::max(scaled(length, 1.015), stillGrowing ? shortestLiveView : shortestView);
    // A little room on the left keeps the first marks whole.
    whole_ = {Instant{-shown / 200}, Instant{shown}};
    if (isFollowing())
        Q_EMIT rangeChanged();
}

void TimeView::toggle(const QString& series)
{
    if (!hidden_.remove(series))
        hidden_.insert(series);
    Q_EMIT seriesToggled();
}

void TimeView::follow()
{
    zoomed_.reset();
    Q_EMIT rangeChanged();
}

void TimeView::zoom(double factor, Instant anchor)
{
    const auto shown = range();
    const auto length = std::max(scaled(shown.length(), factor), shortestView);
    if (length >= whole_.length())
        return follow();
    setZoomed(anchor - scaled(anchor - shown.from, toSeconds(length) / toSeconds(shown.length())),
              length);
}

void TimeView::pan(Duration offset)
{
    if (zoomed_)
        setZoomed(zoomed_->from + offset, zoomed_->length());
}

void TimeView::reveal(Instant instant)
{
    if (zoomed_ && !zoomed_->contains(instant))
        setZoomed(instant - zoomed_->length() / 2, zoomed_->length());
}

void TimeView::setCursor(std::optional<Instant> cursor)
{
    if (std::exchange(cursor_, cursor) != cursor)
        Q_EMIT cursorChanged();
}

void TimeView::setLabelWidth(double width)
{
    if (std::exchange(labelWidth_, width) != width)
        Q_EMIT rangeChanged();
}

void TimeView::setZoomed(Instant from, Duration length)
{
    from = std::max(std::min(from, whole_.to - length), whole_.from);
    zoomed_ = {from, from + length};
    Q_EMIT rangeChanged();
}

} // namespace ratescope
