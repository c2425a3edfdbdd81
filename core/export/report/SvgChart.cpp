#include "core/export/report/SvgChart.h"

#include "core/attempts/Wording.h"
#include "core/base/Units.h"
#include "core/results/Viewport.h"

namespace ratescope {
namespace {

constexpr int chartWidth = 960;
constexpr int plotLeft = 64;
constexpr int plotWidth = 876;
constexpr int plotTop = 26;
constexpr int belowPlot = 28;
/// The room above a strip, for its name.
constexpr int stripHeading = 18;

/// A shape of radius `r` around the path's current point.
std::string outlineOf(Glyph shape, double r)
{
    switch (shape) {
    case Glyph::Triangle: return fmt::format("m0-{0}l{0} {1}h-{1}z", r, 2 * r);
    case Glyph::Diamond: return fmt::format("m0-{0}l{0} {0}-{0} {0}-{0}-{0}z", r);
    case Glyph::Cross: return fmt::format("m-{0}-{0}l{1} {1}m0-{1}l-{1} {1}", r, 2 * r);
    case Glyph::Square: return fmt::format("m-{0}-{0}h{1}v{1}h-{1}z", r, 2 * r);
    case Glyph::Dash: return fmt::format("m-{0}-1h{1}v2h-{1}z", r, 2 * r);
    case Glyph::Bar: return "m-9-2h18v4h-18z";
    case Glyph::Line:
    case Glyph::DashedLine: return "m-9 0h18";
    case Glyph::Circle:
    case Glyph::Ring:
    case Glyph::Halo: break;
    }
    return fmt::format("m-{0} 0a1 1 0 0 0 {1} 0a1 1 0 0 0-{1} 0", r, 2 * r);
}

bool isStroked(Glyph glyph)
{
    return glyph == Glyph::Cross || glyph == Glyph::Ring || glyph == Glyph::Halo ||
           glyph == Glyph::Line;
}

Html svgPath(const Look& look, const std::string& path)
{
    return Html::of("<path class=\"{}{}\" opacity=\"{}\" d=\"{}\"/>", nameOf(look.hue),
                    isStroked(look.glyph) ? " stroke" : "", look.opacity, path);
}

Html legendEntry(const Html& symbol, std::string_view label)
{
    return Html::of("<span><svg viewBox=\"-10 -6 20 12\" aria-hidden=\"true\">{}</svg>{}</span>",
                    symbol, label);
}

} // namespace

SvgChart::SvgChart(Frame frame, std::vector<Look> series) : frame_(std::move(frame))
{
    frame_.length = std::max<Duration>(frame_.length, 1ms);
    frame_.top = frame_.top > 0 ? frame_.top : 1;
    valueStep_ = roundStep(frame_.top * 36 / frame_.height);
    if (frame_.isLanes)
        valueStep_ = std::max(valueStep_, 1.0);
    else
        frame_.top = std::ceil(frame_.top / valueStep_) * valueStep_;
    cell_ = frame_.marks <= 5000 ? 1 : 4;
    pixelsPerTick_ = plotWidth / static_cast<double>(frame_.length.count());
    pixelsPerValue_ = frame_.height / frame_.top;
    columns_ = plotWidth / cell_ + 1;
    for (auto& one : series)
        layers_.push_back(
            {std::move(one), std::vector<bool>(columns_ * (frame_.height / cell_ + 1))});
}

double SvgChart::xOf(Instant time) const
{
    const double x = static_cast<double>(time.time_since_epoch().count()) * pixelsPerTick_;
    return plotLeft + std::clamp<double>(x, 0, plotWidth);
}

double SvgChart::yOf(double value) const
{
    const double height = (frame_.isLanes ? value - 0.5 : value) * pixelsPerValue_;
    return plotTop + frame_.height - std::clamp<double>(height, 0, frame_.height);
}

std::size_t SvgChart::cellAt(Instant time, double value) const
{
    // In whole pixels, since this is done several times for each attempt.
    const auto cellOf = [this](double pixels) {
        return (static_cast<int>(pixels) + cell_ / 2) / cell_;
    };
    const auto row = std::min(cellOf(yOf(value) - plotTop), frame_.height / cell_);
    return static_cast<std::size_t>(row) * columns_ +
           static_cast<std::size_t>(cellOf(xOf(time) - plotLeft));
}

void SvgChart::addMark(std::size_t series, Instant time, double value)
{
    layers_[series].cells[cellAt(time, value)] = true;
}

void SvgChart::addSpan(std::size_t series, Instant from, Instant to, double value)
{
    const auto cells = layers_[series].cells.begin();
    std::fill(cells + static_cast<std::ptrdiff_t>(cellAt(from, value)),
              cells + static_cast<std::ptrdiff_t>(cellAt(std::max(from, to), value)) + 1, true);
}

void SvgChart::addBar(std::size_t series, Instant from, Instant to, double low, double high)
{
    const double width = std::max(xOf(to) - xOf(from) - 1, 1.0);
    // At least a pixel high, so that one refusal among thousands still shows.
    const double height = std::max(yOf(low) - yOf(high), 1.0);
    layers_[series].path += fmt::format("M{:.1f} {:.1f}h{:.1f}v-{:.1f}h-{:.1f}z", xOf(from),
                                        yOf(low), width, height, width);
}

double SvgChart::yInStrip(std::size_t strip, double share) const
{
    const double pitch = frame_.height / static_cast<double>(frame_.strips.size());
    return plotTop + pitch * static_cast<double>(strip + 1) - share * (pitch - stripHeading);
}

void SvgChart::addBlock(std::size_t series, std::size_t strip, TimeRange time, double low,
                        double high)
{
    constexpr double thinnest = 1.2;
    const auto left = std::lround(xOf(time.from));
    const double top = yInStrip(strip, high);
    layers_[series].path +=
        fmt::format("M{} {:.1f}H{}v{:.1f}H{}z", left, top, std::lround(xOf(time.to)),
                    std::max(yInStrip(strip, low) - top, thinnest), left);
}

Html SvgChart::stripTracks() const
{
    Html html;
    for (std::size_t strip = 0; strip < frame_.strips.size(); ++strip) {
        const double top = yInStrip(strip, 1);
        html +=
            Html::of("<path class=\"track\" d=\"M{0} {1:.1f}h{2}V{3:.1f}H{0}z\"/>"
                     "<text class=\"label\" x=\"{0}\" y=\"{4:.0f}\">{5}</text>",
                     plotLeft, top, plotWidth, yInStrip(strip, 0), top - 4, frame_.strips[strip]);
    }
    return html;
}

void SvgChart::addStep(std::size_t series, Instant time, double value)
{
    layers_[series].steps[static_cast<int>(xOf(time))] = value;
}

void SvgChart::addEvent(const RunEvent& event, bool labelled)
{
    constexpr std::size_t longestLabel = 60;
    const auto column = static_cast<int>(xOf(event.at));
    if (event.isMarker()) {
        const auto label = describeEvent(event);
        markers_[column] = labelled && label.size() <= longestLabel ? label : "";
    }
    for (int x = column; event.as<RunEvent::Hold>() && x <= xOf(event.end()); ++x)
        heldColumns_.insert(x);
}

std::string SvgChart::pathOf(const Layer& layer) const
{
    auto path = layer.path;
    const double lane = frame_.isLanes ? frame_.height / frame_.top : 0;
    const double radius = frame_.marks <= 150 || lane >= 9 ? 4 : frame_.marks <= 1000 ? 3 : 2;
    const auto shape = layer.series.glyph;
    const auto outline =
        outlineOf(shape, shape == Glyph::Halo ? std::round(radius * haloScale) : radius);
    // The series that lies beneath is drawn thicker, so that it shows through the others.
    const int thickness = shape == Glyph::Circle || shape == Glyph::Square ? 4
                          : isStroked(shape)                               ? 0
                                                                           : 2;
    for (std::size_t cell = 0; cell < layer.cells.size(); ++cell) {
        if (!layer.cells[cell])
            continue;
        const auto first = cell;
        const auto x = plotLeft + first % columns_ * cell_;
        const auto y = plotTop + first / columns_ * cell_;
        // Where marks crowd, a row of them is one stroke.
        while ((shape == Glyph::Bar || cell_ > 1) && (cell + 1) % columns_ != 0 &&
               layer.cells[cell + 1])
            ++cell;
        const auto length = (cell - first) * cell_;
        if (shape == Glyph::Bar)
            path += fmt::format("M{} {}h{}v{}H{}z", x, y - radius / 2 + 0.5, length, radius - 1, x);
        else if (length > 0)
            path += fmt::format("M{} {}h{}v{}H{}z", x - 2, y - thickness / 2, length + 4, thickness,
                                x - 2);
        else
            path += fmt::format("M{} {}{}", x, y, outline);
    }

    bool drawing = false;
    for (const auto& [x, value] : layer.steps) {
        path += drawing ? fmt::format("H{}", x) : "";
        if (value > 0)
            path += drawing ? fmt::format("V{:.1f}", yOf(value))
                            : fmt::format("M{} {:.1f}", x, yOf(value));
        drawing = value > 0;
    }
    return drawing ? fmt::format("{}H{}", path, plotLeft + plotWidth) : path;
}

Html SvgChart::axes() const
{
    const int bottom = plotTop + frame_.height;
    auto html = Html::of("<text x=\"0\" y=\"12\">{}</text>", frame_.unit);
    std::string grid;
    html += stripTracks();
    for (int tick = frame_.isLanes ? 1 : 0;
         frame_.strips.empty() && tick * valueStep_ <= frame_.top * 1.0001; ++tick) {
        const double value = tick * valueStep_;
        grid += fmt::format("M{} {:.1f}h{}", plotLeft, yOf(value), plotWidth);
        html += Html::of("<text x=\"{}\" y=\"{:.0f}\" text-anchor=\"end\">{}</text>", plotLeft - 10,
                         yOf(value) + 4,
                         value >= 1000 ? grouped(static_cast<std::uint64_t>(value))
                                       : fmt::format("{:.4g}", value));
    }
    const auto step = roundTimeStep(frame_.length / 9);
    for (Duration time{}; time <= frame_.length; time += step) {
        grid += fmt::format("M{:.1f} {}V{}", xOf(Instant{time}), plotTop, bottom + 4);
        html +=
            Html::of("<text x=\"{:.0f}\" y=\"{}\" text-anchor=\"middle\">{}</text>",
                     xOf(Instant{time}), bottom + 19, time == 0s ? "0" : describeDuration(time));
    }
    std::string holds;
    for (const int x : heldColumns_)
        holds += fmt::format("M{} {}h1V{}h-1z", x, plotTop, bottom);
    return html += Html::of("<path class=\"stroke grid\" d=\"{}\"/><path class=\"hold\" d=\"{}\"/>"
                            "<path class=\"stroke axis\" d=\"M{} {}h{}\"/>",
                            grid, holds, plotLeft, bottom, plotWidth);
}

Html SvgChart::html(std::string_view description) const
{
    Html legend;
    auto drawing = axes();
    for (const auto& layer : layers_) {
        const auto& look = layer.series;
        const auto path = pathOf(layer);
        if (path.empty())
            continue;
        // The blocks in strips are areas, whatever stands for them in the legend.
        drawing += svgPath(
            frame_.strips.empty() ? look : Look{"", Glyph::Square, look.hue, look.opacity}, path);
        if (!look.label.empty())
            legend += legendEntry(svgPath(look, "M0 0" + outlineOf(look.glyph, 4.5)), look.label);
    }
    if (!heldColumns_.empty())
        legend +=
            legendEntry(Html::of("<path class=\"hold\" d=\"M-5-5H5V5H-5z\"/>"), "all calls held");

    constexpr int letterWidth = 7;
    int freeFrom = 0;
    for (const auto& [x, label] : markers_) {
        drawing += Html::of("<path class=\"stroke dashed marker\" d=\"M{} 16V{}\"/>", x,
                            plotTop + frame_.height);
        const int width = letterWidth * static_cast<int>(label.size());
        if (const int start = std::min(x, chartWidth - width); start >= freeFrom && width > 0) {
            drawing += Html::of("<text class=\"label\" x=\"{}\" y=\"12\">{}</text>", start, label);
            freeFrom = start + width;
        }
    }
    return Html::of(
        "<figure><figcaption>{}</figcaption><div class=\"wide\"><svg class=\"chart\" role=\"img\" "
        "aria-label=\"{}\" viewBox=\"0 0 {} {}\">{}</svg></div></figure>\n",
        legend, description, chartWidth, plotTop + frame_.height + belowPlot, drawing);
}

} // namespace ratescope
