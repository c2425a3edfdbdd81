#include "app/window/Scenarios.h"

#include "app/storage/Files.h"
#include "app/window/ProfileController.h"
#include "app/window/RunController.h"
#include "core/settings/Setting.h"
#include "ui/editors/RequestBar.h"
#include "ui/theme/Controls.h"
#include "ui/theme/PlainText.h"
#include "ui/window/CaptionCard.h"
#include "ui/window/EntryList.h"
#include "ui/window/RunPage.h"

#include <QAction>
#include <QGridLayout>
#include <QLabel>
#include <QToolButton>

#include <fmt/format.h>

namespace ratescope {
namespace {

constexpr std::array<Scenario, 13> allScenarios{{
    {"01-no-retries", "policy.attempts", "5"},
    {"02-outage", "policy.backoff", "constant"},
    {"03-retry-after", "policy.hint", "ignore"},
    {"04-permanent-errors", "demo.error-status", "500"},
    {"05-thundering-herd", "policy.jitter", "full"},
    {"06-retry-storm", "policy.retry-budget", "100"},
    {"07-charged-twice", "policy.writes", "idempotency-key"},
    {"08-budgets", "traffic.concurrency", "400"},
    {"09-window-boundary", "demo.algorithm", "token-bucket"},
    {"10-pacing", "policy.pacing", "fixed"},
    {"11-hidden-limit", "policy.pacing", "known"},
    {"12-tokens", "policy.pacing", "known"},
    {"13-lock-out", "policy.pacing", "known"},
}};

class ScenarioGuide final : public QObject {
public:
    ScenarioGuide(MainWindow& window, ProfileDocument& document, ProfileController& profiles,
                  RunController& runs)
        : document_(document), profiles_(profiles), runs_(runs)
    {
        std::vector<EntryList::Entry> entries;
        for (const auto& scenario : allScenarios) {
            const auto& profile = originals_.emplace_back(
                readProfile(QString(":/scenarios/%1.ratescope.json").arg(scenario.file)));
            window.requestBar().addDemonstration(profile);
            entries.push_back(
                {qt(profile.name), qt(profile.caption), QString::number(entries.size())});
        }
        auto* list = new EntryList("Scenarios", {});
        list->setEntries(entries);
        window.addToLibrary(list, 2);
        connect(list, &EntryList::chosen, this,
                [this](const QString& place) { open(place.toUInt()); });

        constexpr auto menu = MainWindow::Menu::Help;
        window.addCommand(menu, "scenarios", "Guided &scenarios", Qt::Key_F1,
                          [&window, list] { window.reveal(*list); });
        auto* previous =
            window.addCommand(menu, "previousScenario", "&Previous scenario", Qt::Key_F7,
                              [this] { open(placeOfOpen().value_or(0) + originals_.size() - 1); });
        auto* next = window.addCommand(menu, "nextScenario", "&Next scenario", Qt::Key_F8, [this] {
            open(placeOfOpen().value_or(originals_.size() - 1) + 1);
        });
        try_ = window.addCommand(menu, "trySetting", "&Try the scenario's setting", Qt::Key_F9,
                                 [this] { switchSetting(); });
        explainWithShortcut(*previous, "The previous scenario");
        explainWithShortcut(*next, "The next scenario");
        explainWithShortcut(*try_,
                            "Change that setting and run again, with this run behind the new one");
        previous->setIconText("‹");
        next->setIconText("›");

        position_->setAlignment(Qt::AlignCenter);
        auto* grid = new QGridLayout(controls_);
        grid->setContentsMargins({});
        grid->setSpacing(3);
        auto* button = buttonFor(try_);
        button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        grid->addWidget(button, 0, 0, 1, 3);
        for (const auto& [action, column] : {std::pair(previous, 0), {next, 2}}) {
            auto* step = buttonFor(action);
            step->setProperty("bar", false);
            step->setProperty("flat", true);
            step->setAccessibleName(action->text().remove('&'));
            grid->addWidget(step, 1, column);
        }
        grid->addWidget(position_, 1, 1);
        window.runPage().caption().add(controls_);
        connect(&document_, &ProfileDocument::changed, this, &ScenarioGuide::refresh);
        refresh();
    }

private:
    /// A scenario stays one until it leaves the demo, also when it is saved and opened again.
    std::optional<std::size_t> placeOfOpen() const
    {
        const auto found =
            std::ranges::find(originals_, document_.profile().caption, &Profile::caption);
        return found == originals_.end() ? std::nullopt
                                         : std::optional<std::size_t>(found - originals_.begin());
    }

    void open(std::size_t place)
    {
        if (!runs_.mayAbandon("open the scenario") ||
            !profiles_.show(originals_[place % originals_.size()], true))
            return;
        runs_.stopAndWait();
        runs_.run();
    }

    /// The suggested one or, once that is set, the scenario's own.
    std::string otherValue(std::size_t place) const
    {
        const auto& scenario = allScenarios[place];
        const auto& setting = settingNamed(scenario.key);
        return setting.get(document_.profile()) == scenario.value ? setting.get(originals_[place])
                                                                  : std::string(scenario.value);
    }

    void switchSetting()
    {
        const auto place = placeOfOpen();
        if (!place)
            return;
        // First, or the run under way would take the edit up.
        runs_.stopAndWait();
        const auto& setting = settingNamed(allScenarios[*place].key);
        document_.edit(qt(setting.label), [&, value = otherValue(*place)](Profile& profile) {
            setting.set(profile, value);
        });
        document_.endStep();
        runs_.run();
    }

    void refresh()
    {
        const auto place = placeOfOpen();
        controls_->setVisible(place.has_value());
        try_->setEnabled(place.has_value());
        if (!place)
            return;
        const auto& scenario = allScenarios[*place];
        const auto value = otherValue(*place);
        try_->setIconText(qt(fmt::format("{} {}: {}", value == scenario.value ? "Try" : "Back to",
                                         settingNamed(scenario.key).label, value)));
        position_->setText(QString("%1 of %2").arg(*place + 1).arg(originals_.size()));
    }

    ProfileDocument& document_;
    ProfileController& profiles_;
    RunController& runs_;
    /// By their places in `allScenarios`.
    std::vector<Profile> originals_;
    QAction* try_ = nullptr;
    QWidget* controls_ = new QWidget;
    QLabel* position_ = plainLabel({}, TextRole::Muted);
};

} // namespace

std::span<const Scenario> scenarios()
{
    return allScenarios;
}

std::unique_ptr<QObject> addScenarios(MainWindow& window, ProfileDocument& document,
                                      ProfileController& profiles, RunController& runs)
{
    return std::make_unique<ScenarioGuide>(window, document, profiles, runs);
}

} // namespace ratescope
