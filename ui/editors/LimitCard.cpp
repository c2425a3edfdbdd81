#include "ui/editors/LimitCard.h"

#include "core/base/Units.h"
#include "core/limits/LimitWords.h"
#include "ui/theme/Controls.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QBoxLayout>
#include <QLabel>

#include <fmt/format.h>

namespace ratescope {
namespace {

/// What describeLimit() adds to the allowance, less the requests covered.
std::string habitsOf(Limit limit)
{
    limit.on.clear();
    const auto rest = describeLimit(limit).substr(describeAllowance(limit).size());
    return rest.empty() ? rest : capitalised(rest.substr(2)) + ".";
}

std::string intervalOf(const KnownLimit& known)
{
    const auto allowanceWith = [&](const LimiterSpec& rule) {
        return describeAllowance({.rule = rule, .unit = known.limit.unit});
    };
    const auto low = allowanceWith(known.tightest);
    const auto high = allowanceWith(known.loosest);
    return low == high ? "" : fmt::format("Between {} and {}.", low, high);
}

std::string coverageOf(const Limit& limit)
{
    return limit.on.empty() ? "Covers every request."
                            : fmt::format("Covers {}.", fmt::join(limit.on, " and "));
}

std::string testingOf(const Limit& limit)
{
    if (limit.tested)
        return fmt::format("Tested for {}.", describeDuration(*limit.tested));
    return limit.source == LimitSource::Measured ? "Not held over a longer time." : "Untested.";
}

} // namespace

LimitCard::LimitCard(const KnownLimit& known)
    : top_(new QHBoxLayout), column_(new QVBoxLayout(this))
{
    const auto& limit = known.limit;
    const auto source = limit.source.value_or(LimitSource::Typed);
    auto* badge = plainLabel(qt(capitalised(std::string(nameOf(source)))));
    badge->setProperty("badge", source == LimitSource::Measured ? "strong" : "quiet");
    top_->setSpacing(4);
    top_->addWidget(badge, 0, Qt::AlignVCenter);
    top_->addWidget(paragraph(qt(limit.name), TextRole::Muted), 1);

    setProperty("card", true);
    setAccessibleName(qt(describeAllowance(limit)));
    column_->setContentsMargins(gap + 2, gap - 2, gap - 2, gap);
    column_->setSpacing(3);
    column_->addLayout(top_);
    column_->addWidget(paragraph(accessibleName(), TextRole::Figure));
    QStringList said{badge->text() + "."};
    for (const auto& [text, role] :
         {std::pair(habitsOf(limit), TextRole::Body),
          {intervalOf(known), TextRole::Body},
          {coverageOf(limit) + " " + testingOf(limit), TextRole::Muted}}) {
        if (text.empty())
            continue;
        said.push_back(qt(text));
        column_->addWidget(paragraph(said.last(), role));
    }
    setAccessibleDescription(said.join(' '));
}

void LimitCard::addButton(QWidget* button)
{
    top_->addWidget(button);
}

void LimitCard::addBelow(QWidget* part)
{
    column_->addWidget(part);
}

} // namespace ratescope
