#include "ui/window/ResponsePane.h"

#include "core/attempts/Wording.h"
#include "core/base/JsonLayout.h"
#include "core/base/Units.h"
#include "ui/editors/CodeView.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Symbols.h"
#include "ui/theme/Theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QTabBar>

#include <fmt/format.h>

namespace ratescope {
namespace {

using Coloured = std::pair<std::string, CodeView::Language>;

/// More would push the body out of sight. All of them are among the headers.
constexpr std::size_t mostQuotasListed = 6;
/// A smaller body can be shorter than it came only because a secret was taken out.
constexpr std::size_t alwaysKeptWhole = 1'000'000;

Coloured colouredBody(const AttemptDetail& detail)
{
    if (detail.body.find('\0') != std::string::npos)
        return {"(not text)", CodeView::Language::Plain};
    if (trimmed(detail.body).starts_with('<'))
        return {detail.body, CodeView::Language::Markup};
    if (auto json = indentedIfJson(detail.body))
        return {std::move(*json), CodeView::Language::Json};
    return {detail.body, CodeView::Language::Plain};
}

/// "per-minute: 59 of 60 requests left, in a window of 1 min; resets in 42 s"
std::string sentenceOf(const Quota& quota)
{
    const auto unit = quota.unit.empty() ? "requests" : quota.unit;
    auto text = quota.name.empty() || quota.name == unit ? "" : quota.name + ": ";
    if (quota.remaining)
        text += fmt::format("{}{} {} left", describeNumber(*quota.remaining),
                            quota.limit ? " of " + describeNumber(*quota.limit) : "", unit);
    else if (quota.limit)
        text += fmt::format("up to {} {}", describeNumber(*quota.limit), unit);
    else if (quota.used)
        text += fmt::format("{} {} used", describeNumber(*quota.used), unit);
    else
        text += "a quota of " + unit;
    if (quota.window)
        text += ", in a window of " + describeDuration(*quota.window);
    if (quota.reset)
        text += (quota.refills ? "; full in " : "; resets in ") + describeDuration(*quota.reset);
    return text;
}

QString advertisedIn(const Signals& read)
{
    QStringList lines;
    for (const auto& quota :
         std::span(read.quotas).first(std::min(read.quotas.size(), mostQuotasListed)))
        lines.push_back(qt(sentenceOf(quota)));
    if (read.quotas.size() > mostQuotasListed)
        lines.push_back(QString("and %1 more").arg(read.quotas.size() - mostQuotasListed));
    if (read.hint)
        lines.push_back(qt("The server asks for a wait of " + describeDuration(read.hint->wait)));
    return lines.isEmpty() ? "It advertises no quota." : lines.join('\n');
}

} // namespace

ResponsePane::ResponsePane()
    : nothing_(new EmptyState(Icon::Request)), symbol_(new QLabel),
      status_(paragraph({}, TextRole::Figure)), measures_(plainLabel({}, TextRole::Muted)),
      source_(paragraph({}, TextRole::Muted)), advertised_(paragraph()), parts_(new QTabBar),
      view_(new CodeView("Response", CodeView::Access::Read))
{
    addWidget(card({nothing_}));
    addWidget(makeResponse());
    showNothing();
}

QWidget* ResponsePane::makeResponse()
{
    status_->setObjectName("responseStatus");
    source_->setObjectName("responseSource");
    advertised_->setObjectName("responseQuotas");
    parts_->setObjectName("responseParts");
    parts_->setAccessibleName("Part of the response");
    parts_->setDrawBase(false);
    parts_->setExpanding(false);
    parts_->setUsesScrollButtons(false);
    for (const auto* title : {"Body", "Headers", "Sent"})
        parts_->addTab(title);
    connect(parts_, &QTabBar::currentChanged, this, &ResponsePane::showPart);

    auto* headline = new QHBoxLayout;
    headline->addWidget(symbol_);
    headline->addWidget(status_, 1);
    headline->addWidget(measures_);
    auto* summary = card({source_, advertised_});
    static_cast<QVBoxLayout*>(summary->layout())->insertLayout(0, headline);

    auto* tools = new QHBoxLayout;
    tools->addWidget(parts_);
    tools->addStretch();
    tools->addWidget(view_->tools());
    auto* response = new QWidget;
    auto* column = new QVBoxLayout(response);
    column->setContentsMargins({});
    column->addWidget(summary);
    column->addLayout(tools);
    column->addWidget(view_, 1);
    return response;
}

void ResponsePane::showNothing()
{
    nothing_->say("No response yet", "Send once makes one attempt. Its response appears here, with "
                                     "the quotas that it advertises.");
    setCurrentIndex(0);
}

void ResponsePane::showWaiting()
{
    nothing_->say("Waiting for the response…", {});
    setCurrentIndex(0);
}

void ResponsePane::showResponse(const Attempt& attempt, const AttemptDetail& detail,
                                const Signals& read)
{
    constexpr int longestLine = 200;
    const bool isCut =
        detail.bodySize > std::max<std::uint64_t>(detail.body.size(), alwaysKeptWhole);
    detail_ = detail;
    symbol_->setPixmap(symbolPixmap(symbolOf(attempt.outcome), 12, devicePixelRatio()));
    status_->setText(qt(fmt::format("{} ({})", describeResult(attempt), nameOf(attempt.outcome))));
    measures_->setText(
        qt(fmt::format("{} · {}{}", describeDuration(attempt.latency),
                       counted(detail.bodySize, "byte"), isCut ? ", shown in part" : "")));
    source_->setText(qt(detail.method + " " + detail.url).left(longestLine));
    // With no response, the notes are what the network said.
    advertised_->setText(attempt.status == 0 ? qt(fmt::format("{}", fmt::join(detail.notes, "\n")))
                                             : advertisedIn(read));
    showPart();
    setCurrentIndex(1);
}

void ResponsePane::showPart()
{
    constexpr auto headers = CodeView::Language::Headers;
    const auto [text, language] =
        parts_->currentIndex() == 0
            ? colouredBody(detail_)
            : Coloured(formatHeaders(parts_->currentIndex() == 1 ? detail_.responseHeaders
                                                                 : detail_.requestHeaders),
                       headers);
    view_->setLanguage(language);
    view_->setText(text);
}

} // namespace ratescope
