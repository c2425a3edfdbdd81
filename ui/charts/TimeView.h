#pragma once

#include "core/results/Viewport.h"

#include <QObject>
#include <QSet>

namespace ratescope {

/// The one time axis, zoom, cursor and choice of series that a set of charts shares.
class TimeView final : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    TimeRange range() const { return zoomed_.value_or(whole_); }
    /// Whether it shows the whole run, and grows with it.
    bool isFollowing() const { return !zoomed_; }
    std::optional<Instant> cursor() const { return cursor_; }
    /// The pixels that the widest label left of a plot needs. All the plots then begin at one edge.
    double labelWidth() const { return labelWidth_; }
    /// A series goes by the text of its entry in the legend.
    bool shows(const QString& series) const { return !hidden_.contains(series); }

    void toggle(const QString& series);
    void setRunLength(Duration length, bool stillGrowing);
    void follow();
    /// A factor below one zooms in. `anchor` stays where it is.
    void zoom(double factor, Instant anchor);
    void pan(Duration offset);
    /// Pans as needed to bring `instant` into view.
    void reveal(Instant instant);
    void setLabelWidth(double width);
    void setCursor(std::optional<Instant> cursor);

Q_SIGNALS:
    void rangeChanged();
    void cursorChanged();
    void seriesToggled();

private:
    void setZoomed(Instant from, Duration length);

    TimeRange whole_{Instant(), Instant(10s)};
    std::optional<TimeRange> zoomed_;
    std::optional<Instant> cursor_;
    double labelWidth_ = 0;
    QSet<QString> hidden_;
};

} // namespace ratescope
