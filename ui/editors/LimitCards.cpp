#include "ui/editors/LimitCards.h"

#include "core/limits/LimitWords.h"
#include "core/profile/Job.h"
#include "core/profile/Requests.h"
#include "core/provenance/OwnLimits.h"
#include "core/sim/Simulation.h"
#include "ui/editors/LimitCard.h"
#include "ui/editors/LimitField.h"
#include "ui/editors/SettingsForm.h"
#include "ui/theme/Controls.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QLabel>
#include <QPushButton>
#include <QToolButton>
#include <QVBoxLayout>

#include <fmt/format.h>

namespace ratescope {
namespace {

QString misfitOfLimit(const Limit& limit, const Profile& profile)
{
    try {
        checkLimitsFitJob({limit}, profile);
        return {};
    } catch (const InputError& error) {
        return qt(capitalised(error.problem())) + ".";
    }
}

QString whyNoCards(const Profile& profile)
{
    if (profile.found.limit)
        return qt(fmt::format("{} It knew {}.", whyNoLimit(profile),
                              describeLimits(*profile.found.limit)));
    if (isDemoJob(profile.requests))
        return "None yet. The demo API's own is set on the Run page: see whether Find limits "
               "discovers it.";
    return "None yet. Send once shows those that the API advertises, Find limits measures them, "
           "or you can type them.";
}

} // namespace

LimitCards::LimitCards(ProfileDocument& document)
    : document_(document), note_(paragraph({}, TextRole::Muted)),
      takeOver_(buttonFor(
          {"Use them for this request",
           [this] { attempt([this] { document_.setLimits(takenOver(document_.profile())); }); }})),
      cards_(new QWidget),
      typing_(
          new LimitField("New limit", "Add",
                         [this](const auto& limits) { replace(shown_.own.size(), 0, limits); })),
      override_(card({paragraph("Simulate and Plan use this in place of the limits above. Empty "
                                "it to use those.",
                                TextRole::Muted),
                      new SettingsForm(document, std::vector{&settingNamed("simulation.limit")})}))
{
    note_->setObjectName("noLimits");
    (new QVBoxLayout(cards_))->setContentsMargins({});
    cards_->layout()->setSpacing(gap - 2);
    addHeading("Known limits");
    add(note_);
    add(takeOver_);
    add(cards_);
    addHeading("Type a limit");
    add(typing_);
    add(override_);
    connect(&document_, &ProfileDocument::changed, this, &LimitCards::refresh);
    connect(&document_, &ProfileDocument::advertisedChanged, this, &LimitCards::refresh);
    refresh();
}

LimitCards::Contents LimitCards::contents() const
{
    Contents now{document_.limitsIn(document_.profile().found), document_.offeredLimits()};
    for (const auto& known : now.own)
        now.misfits.push_back(misfitOfLimit(known.limit, document_.profile()));
    return now;
}

void LimitCards::refresh()
{
    const auto before = std::exchange(shown_, contents());
    note_->setText(whyNoCards(document_.profile()));
    note_->setVisible(shown_.own.empty() && shown_.offered.empty());
    takeOver_->setVisible(shown_.own.empty() && document_.profile().found.limit);
    override_->setVisible(document_.profile().simulation.limit.has_value());
    if (before == shown_)
        return;

    if (cards_->isAncestorOf(focusWidget()) && focusWidget()->hasFocus())
        typing_->setFocus();
    removeAll(*cards_->layout());
    for (std::size_t index = 0; index < shown_.own.size(); ++index)
        cards_->layout()->addWidget(makeCard(index));
    if (!shown_.offered.empty())
        cards_->layout()->addWidget(makeOffer());
}

QWidget* LimitCards::makeCard(std::size_t index)
{
    const auto& known = shown_.own[index];
    const auto name = QString("limit %1").arg(index + 1);
    auto* made = new LimitCard(known);
    made->setObjectName(name);
    if (const auto& misfit = shown_.misfits[static_cast<qsizetype>(index)]; !misfit.isEmpty())
        made->addBelow(paragraph(misfit, TextRole::Problem));

    const auto text = textToEdit(known.limit);
    auto* field =
        new LimitField("Text of " + name, "Save", [this, index, text](const auto& limits) {
            // Saved as it was, it is still what was measured.
            if (limits != typedLimits(text))
                replace(index, 1, limits);
        });
    connect(field, &LimitField::taken, field, &QWidget::hide);
    field->hide();
    made->addBelow(field);
    made->addButton(iconButton(Icon::Edit, {"Edit " + name, [field, text] {
                                                field->setVisible(field->isHidden());
                                                field->edit(qt(text));
                                            }}));
    made->addButton(iconButton(Icon::Remove, {"Remove " + name, [this, index] {
                                                  attempt([&] { replace(index, 1, {}); });
                                              }}));
    return made;
}

QWidget* LimitCards::makeOffer()
{
    auto* offer = card({plainLabel("The last response advertised", TextRole::Heading)});
    offer->setObjectName("advertisedLimits");
    offer->setProperty("card", "offer");
    for (const auto& known : shown_.offered)
        offer->layout()->addWidget(paragraph(qt(describeLimit(known.limit))));
    auto* caveat =
        paragraph("They stay marked as untested: an API may enforce other limits than it states.",
                  TextRole::Muted);
    auto* adopt =
        buttonFor({"Adopt", [this] { attempt([this] { document_.adoptAdvertised(); }); }});
    offer->layout()->addWidget(caveat);
    offer->layout()->addWidget(adopt);
    offer->layout()->setAlignment(adopt, Qt::AlignLeft);
    return offer;
}

void LimitCards::attempt(const std::function<void()>& edit)
{
    try {
        edit();
    } catch (const InputError& error) {
        // As when the .env file has been broken since the cards were made.
        note_->setText(error.what());
        note_->show();
    }
}

void LimitCards::replace(std::size_t index, std::size_t count, const KnownLimits& limits)
{
    auto all = shown_.own;
    const auto from = all.begin() + static_cast<std::ptrdiff_t>(index);
    all.insert(all.erase(from, from + static_cast<std::ptrdiff_t>(count)), limits.begin(),
               limits.end());
    document_.setLimits(all);
}

} // namespace ratescope
