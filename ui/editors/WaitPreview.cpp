#include "ui/editors/WaitPreview.h"

#include "core/base/Units.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QPainter>

#include <fmt/format.h>

namespace ratescope {
namespace {

constexpr std::size_t retriesShown = 30;

} // namespace

WaitPreview::WaitPreview(ProfileDocument& document) : document_(document)
{
    setObjectName("waitPreview");
    setAccessibleName("Preview of the waits");
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    connect(&document_, &ProfileDocument::changed, this, &WaitPreview::refresh);
    refresh();
}

void WaitPreview::refresh()
{
    const auto& policy = document_.profile().policy;
    bands_.clear();
    Duration total{};
    std::string each;
    for (int retry = 1; retry < static_cast<int>(policy.attempts); ++retry) {
        const auto band = waitBand(policy.backoff, retry);
        total += band.high;
        if (bands_.size() == retriesShown)
            continue;
        bands_.push_back(band);
        each += fmt::format("Retry {}: {}{}\n", retry,
                            band.low == band.high ? "" : describeDuration(band.low) + " to ",
                            describeDuration(band.high));
    }
    total = std::min(total, policy.deadline.value_or(forever));
    const auto retries =
        policy.attempts == 2 ? "1 retry" : grouped(policy.attempts - 1) + " retries";
    setAccessibleDescription(bands_.empty() ? "No retries, so no waits"
                                            : qt(fmt::format("{}, at worst {} of waiting", retries,
                                                             describeDuration(total))));
    setToolTip(plainTooltip(qt(each) + "A server's hint can make a wait longer."));
    update();
}

void WaitPreview::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme().line);
    painter.setBrush(theme().surface);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    const double line = fontMetrics().height();
    painter.setPen(theme().text);
    painter.drawText(rect().adjusted(8, 4, -8, -4), bands_.empty() ? Qt::AlignCenter : Qt::AlignTop,
                     accessibleDescription());
    if (bands_.empty())
        return;

    const auto area = QRectF(rect()).adjusted(8, line * 2.3, -8, -7);
    const double longest =
        std::max(toSeconds(std::ranges::max(bands_, {}, &WaitBand::high).high), 1e-6);
    const double step = std::min(area.width() / static_cast<double>(bands_.size()), line * 4.5);
    const auto y = [&](Duration wait) {
        return area.bottom() - toSeconds(wait) / longest * area.height();
    };
    auto small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    painter.setFont(small);
    auto band = theme().accent;
    band.setAlpha(70);

    double labelledUpTo = 0;
    for (std::size_t index = 0; index < bands_.size(); ++index) {
        const auto [low, high] = bands_[index];
        const double left = area.left() + step * (static_cast<double>(index) + 0.15);
        // Solid for the part always waited, pale for the part that jitter decides.
        painter.fillRect(QRectF(QPointF(left, y(low)), QPointF(left + step * 0.7, area.bottom())),
                         theme().accent);
        painter.fillRect(QRectF(QPointF(left, y(high)), QPointF(left + step * 0.7, y(low))), band);
        painter.fillRect(QRectF(left, y(high), step * 0.7, 1.2), theme().accent);

        const auto text = qt(describeDuration(high));
        const double width = painter.fontMetrics().horizontalAdvance(text);
        // A label wider than its bar reaches to the left, clear of the taller bars that follow.
        const double x = std::min(left + step * 0.35 - width / 2, left + step - width);
        if (x > labelledUpTo &&
            (index == 0 || high != bands_[index - 1].high || step > width + 4)) {
            painter.setPen(theme().mutedText);
            painter.drawText(QPointF(x, y(high) - 3), text);
            labelledUpTo = x + width + 2;
        }
    }
}

} // namespace ratescope
