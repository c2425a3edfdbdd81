#include "ui/editors/RequestEditor.h"

#include "core/http/Header.h"
#include "core/profile/RequestEdits.h"
#include "ui/editors/BodyEditor.h"
#include "ui/editors/CostsEditor.h"
#include "ui/editors/FieldTable.h"
#include "ui/editors/LockButton.h"
#include "ui/editors/Sections.h"
#include "ui/editors/SettingField.h"
#include "ui/editors/SettingsForm.h"
#include "ui/editors/VariablesEditor.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QComboBox>
#include <QLabel>
#include <QVBoxLayout>

namespace ratescope {
namespace {

QString headerProblem(const Field& header)
{
    if (!isHttpToken(trimmed(substituted(header.name, Syntax::Plain,
                                         [](std::string_view) { return std::string("x"); }))))
        return "a name cannot be empty, or hold a space or a colon";
    return trimmed(header.value).find_first_of("\r\n") == std::string::npos
               ? ""
               : "the value holds a line break";
}

QComboBox* authUseChoice(ProfileDocument& document)
{
    auto* choice = new QComboBox;
    choice->setObjectName("Auth use");
    choice->setAccessibleName("Whether this request carries the auth");
    choice->setToolTip(
        "A profile has one auth. Unless you say otherwise, it goes only to the server "
        "of the first request that carries it.");
    choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    // In the order of AuthUse.
    choice->addItems({"Sent with this request, if to the same server",
                      "Always sent with this request", "Never sent with this request"});
    QObject::connect(choice, &QComboBox::activated, &document, [&document](int index) {
        auto request = document.request();
        request.authUse = static_cast<AuthUse>(index);
        document.edit("Auth use", [&](Profile& profile) {
            setRequest(profile, document.shownIndex(), request);
        });
        document.endStep();
    });
    ignoringWheel(choice);
    return choice;
}

QWidget* authEditor(ProfileDocument& document)
{
    auto* editor = new QWidget;
    auto* column = new QVBoxLayout(editor);
    column->setContentsMargins({});
    auto* use = authUseChoice(document);
    column->addWidget(use);
    const auto refresh = [&document, use] {
        const auto current = document.request().authUse;
        use->setCurrentIndex(static_cast<int>(current));
        use->setVisible(document.profile().auth.kind != AuthKind::None &&
                        (document.profile().requests.size() > 1 || current == AuthUse::Never));
    };
    QObject::connect(&document, &ProfileDocument::requestChanged, use, refresh);
    refresh();
    column->addWidget(new SettingsForm(document, "auth"));
    column->addWidget(new LockList(document, TextOwner::Auth, "Auth"));
    return editor;
}

QWidget* scrolling(QWidget* editor)
{
    auto* panel = new ScrollingPanel;
    panel->add(editor);
    return panel;
}

QWidget* moreSettings(ProfileDocument& document)
{
    auto* panel = new ScrollingPanel;
    for (const auto& [title, group] : {std::pair("Connection", "connection"),
                                       {"Signal rules", "signals"},
                                       {"Locks", "secrets"}}) {
        panel->addHeading(title);
        panel->add(new SettingsForm(document, group));
    }
    return panel;
}

bool hasMoreSettings(const Profile& profile)
{
    // Every pasted curl command switches redirects off, which is not worth pointing out.
    const bool isUsual = profile.connection == Connection() ||
                         profile.connection == Connection{.redirects = Redirects::None};
    return !isUsual || profile.signals != SignalSettings() || profile.secrets != SecretMarks();
}

} // namespace

RequestEditor::RequestEditor(ProfileDocument& document)
    : document_(document), body_(new BodyEditor(document))
{
    setObjectName("requestTabs");
    const auto query = [&document](const Profile& p) { return queryTable(document.shownIn(p)); };
    const auto table = [&document](const FieldTable::Binding& binding) {
        return scrolling(new FieldTable(document, binding));
    };
    addPart("Query",
            table({"Query", query,
                   [&document](Profile& p, const Fields& rows) {
                       setQueryTable(document.shownIn(p), rows);
                   }}),
            [query](const Profile& p) { return !query(p).empty(); });
    addPart(
        "Headers",
        table({"Headers", [&document](const Profile& p) { return document.shownIn(p).headers; },
               [&document](Profile& p, const Fields& rows) { document.shownIn(p).headers = rows; },
               true, headerProblem}),
        [&document](const Profile& p) { return !document.shownIn(p).headers.empty(); });
    addPart("Body", body_, [&document](const Profile& p) {
        return document.shownIn(p).body.kind != BodyKind::None;
    });
    addPart("Auth", scrolling(authEditor(document)), [&document](const Profile& p) {
        return p.auth.kind != AuthKind::None && document.shownIn(p).authUse != AuthUse::Never;
    });
    addPart("Costs", scrolling(makeCostsEditor(document)),
            [&document](const Profile& p) { return !document.shownIn(p).costs.empty(); });

    auto* variables = new VariablesEditor(document);
    connect(variables, &VariablesEditor::secretsRequested, this, &RequestEditor::secretsRequested);
    addPart("Variables", scrolling(variables),
            [](const Profile& p) { return !p.variables.empty() || !p.environments.empty(); });
    addPart("More", moreSettings(document), hasMoreSettings);

    connect(&document, &ProfileDocument::loaded, this, &RequestEditor::showFullest);
    showFullest();
}

void RequestEditor::addPart(const QString& title, QWidget* editor,
                            const std::function<bool(const Profile&)>& isInUse)
{
    const auto refresh = [this, title, isInUse, index = addTab(editor, title)] {
        setTabText(index, isInUse(document_.profile()) ? title + " •" : title);
    };
    connect(&document_, &ProfileDocument::requestChanged, this, refresh);
    refresh();
}

void RequestEditor::showFullest()
{
    const auto& request = document_.request();
    if (request.body.kind != BodyKind::None)
        setCurrentWidget(body_);
    else
        setCurrentIndex(queryTable(request).empty() && !request.headers.empty() ? 1 : 0);
}

} // namespace ratescope
