#include "ui/probe/CandidateList.h"

#include "core/base/Units.h"
#include "core/probe/NumberWords.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QPainter>

namespace ratescope {
namespace {

QString briefly(Range rate, Range capacity)
{
    if (rate.empty())
        return qt((capacity.width() > 0 ? describeBounds(capacity) : describeNumber(capacity.low)) +
                  " at once");
    if (rate.high > 1000 * rate.low)
        return "any rate";
    const double unit = rate.high < 1 ? 60 : 1;
    const auto count = rate.width() > 0 ? describeBounds({rate.low * unit, rate.high * unit})
                                        : describeNumber(rate.low * unit);
    return qt(count + (unit > 1 ? "/min" : "/s"));
}

} // namespace

CandidateList::CandidateList()
{
    setObjectName("candidates");
    setAccessibleName("Candidate models");
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
}

void CandidateList::reset()
{
    entries_.fill({.rate = {0, unbounded}, .text = "untested"});
    setToolTip({});
    setAccessibleDescription({});
    update();
}

void CandidateList::setCandidates(const std::vector<Candidate>& candidates)
{
    entries_.fill({.open = false, .text = "ruled out"});
    QStringList lines;
    for (const auto& candidate : candidates) {
        entries_[static_cast<std::size_t>(candidate.algorithm)] = {
            true, candidate.rate, briefly(candidate.rate, candidate.capacity)};
        lines << qt(titleOf(candidate.algorithm) + ": " + describeNumbers(candidate));
    }
    const auto likeliest = std::ranges::max_element(candidates, {}, &Candidate::weight);
    finishEntries(lines, candidates.empty() ? std::nullopt : sustainedRate(likeliest->best.spec));
}

void CandidateList::setFound(const std::vector<ProbedLimit>& limits)
{
    const bool areNamed = std::ranges::all_of(
        limits, [](const ProbedLimit& found) { return found.limit.statesAlgorithm; });
    entries_.fill({.open = !areNamed, .text = areNamed ? "ruled out" : "untested"});
    QStringList lines;
    std::optional<Rate> centre;
    for (const auto& found : limits) {
        lines << qt(describeFinding(found));
        const Range rate{found.rate.low / found.costPerCall, found.rate.high / found.costPerCall};
        auto& entry = entries_[static_cast<std::size_t>(found.limit.rule.algorithm)];
        // Of two with one algorithm, the slower decides.
        if (found.limit.statesAlgorithm && (entry.rate.empty() || rate.low < entry.rate.low))
            entry = {true, rate, briefly(rate, found.capacity)};
        centre = rate.empty() ? centre : Rate{rate.middle()};
    }
    finishEntries(lines, centre);
}

void CandidateList::finishEntries(const QStringList& lines, std::optional<Rate> centre)
{
    // The scale moves only when it has to, so that the bars can be seen to shrink.
    if (const double rate = centre.value_or(Rate()).perSecond;
        centre &&
        (rate < 2 * scale_.low || rate > scale_.high / 2 || scale_.high > 100 * scale_.low))
        scale_ = {rate / 5, rate * 5};
    setToolTip(plainTooltip(lines.join('\n')));
    setAccessibleDescription(lines.join('\n'));
    update();
}

QSize CandidateList::sizeHint() const
{
    return {fontMetrics().horizontalAdvance('0') * 42,
            fontMetrics().height() * static_cast<int>(entries_.size())};
}

void CandidateList::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const double rowHeight = fontMetrics().height();
    const Range track{width() * 0.34, width() * 0.62};
    const auto xOf = [&](double rate) {
        const double share = std::log(std::clamp(rate, scale_.low, scale_.high) / scale_.low) /
                             std::log(scale_.high / scale_.low);
        return track.low + share * track.width();
    };
    for (std::size_t index = 0; index < entries_.size(); ++index) {
        const auto& entry = entries_[index];
        const QRectF row(0, static_cast<double>(index) * rowHeight, width(), rowHeight);
        const auto bar = [&](double left, double right, double thickness, const QColor& colour) {
            painter.setPen(QPen(colour, thickness, Qt::SolidLine, Qt::RoundCap));
            painter.drawLine(QLineF(left, row.center().y(), right + 0.01, row.center().y()));
        };
        bar(track.low, track.high, 2, theme().grid);
        if (!entry.rate.empty())
            bar(xOf(entry.rate.low), xOf(entry.rate.high), rowHeight / 2.5, theme().accent);

        painter.setPen(entry.open ? theme().text : theme().mutedText);
        painter.setFont(font());
        painter.drawText(row.adjusted(track.high + 10, 0, 0, 0), Qt::AlignVCenter, entry.text);
        auto struck = font();
        struck.setStrikeOut(!entry.open);
        painter.setFont(struck);
        painter.drawText(row, Qt::AlignVCenter, qt(titleOf(static_cast<Algorithm>(index))));
    }
}

} // namespace ratescope
