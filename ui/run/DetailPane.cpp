#include "ui/run/DetailPane.h"

#include "core/attempts/Wording.h"
#include "core/base/JsonLayout.h"
#include "core/base/Units.h"
#include "ui/run/TextWriter.h"

#include <QEvent>

#include <fmt/format.h>

namespace ratescope {
namespace {

std::string timing(const Attempt& attempt)
{
    constexpr auto deliveries = names("", " Its fate is unknown: the server may have seen it.",
                                      " Nothing reached the server.");
    constexpr auto causes =
        names("", " This is a redirect's hop.", " This is a copy that Qt sent by itself.");
    return fmt::format("Sent at {:.3f} s over {}; took {}, after {} queued.{}{}",
                       toSeconds(attempt.sent),
                       attempt.protocol == Protocol::Http2 ? "HTTP/2" : "HTTP/1.1",
                       describeDuration(attempt.latency), describeDuration(attempt.queued),
                       deliveries[static_cast<std::size_t>(attempt.delivery)],
                       causes[static_cast<std::size_t>(attempt.cause)]);
}

std::string readableBody(const std::string& body)
{
    if (body.find('\0') != std::string::npos)
        return "(not text)";
    return indentedIfJson(body).value_or(body);
}

} // namespace

DetailPane::DetailPane(RunModel& run) : run_(run)
{
    setObjectName("detailPane");
    setAccessibleName("Selected attempt");
    connect(&run_, &RunModel::selectionChanged, this, [this] {
        detail_.reset();
        compose();
    });
    compose();
}

void DetailPane::showDetail(Row row, const AttemptDetail& detail)
{
    if (run_.selection() != row)
        return;
    detail_ = detail;
    compose();
}

void DetailPane::changeEvent(QEvent* event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        compose();
}

void DetailPane::compose()
{
    TextWriter out(*this);
    if (!run_.selection())
        return out.write(
            "Select an attempt, in a chart or in the table, to see what happened and why.",
            TextRole::Muted);
    const auto& attempt = run_.store().rows()[*run_.selection()];
    const auto& names = run_.store().names();
    out.write(fmt::format("{}, attempt {}: {} ({})", capitalised(describeCall(attempt, names)),
                          attempt.number, describeResult(attempt, names), nameOf(attempt.outcome)),
              TextRole::Heading);
    out.write(explainDecision(attempt));
    if (const auto costs = names.costsOf(attempt); !costs.empty())
        out.write("It cost " + describeCosts(costs) + ".");
    for (const auto& note : detail_ ? detail_->notes : std::vector<std::string>())
        out.write("• " + note);
    out.write(timing(attempt), TextRole::Muted);
    if (!detail_)
        return;
    if (!detail_->body.empty())
        out.writeCode(fmt::format("Response body ({})", counted(detail_->bodySize, "byte")),
                      readableBody(detail_->body));
    if (!detail_->responseHeaders.empty())
        out.writeCode("Response headers", formatHeaders(detail_->responseHeaders));
    out.writeCode("Request", fmt::format("{} {}\n{}", detail_->method, detail_->url,
                                         formatHeaders(detail_->requestHeaders)));
}

} // namespace ratescope
