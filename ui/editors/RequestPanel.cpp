#include "ui/editors/RequestPanel.h"

#include "core/http/Header.h"
#include "core/profile/RequestEdits.h"
#include "ui/editors/BodyEditor.h"
#include "ui/editors/CostsEditor.h"
#include "ui/editors/FieldTable.h"
#include "ui/editors/LockButton.h"
#include "ui/editors/SettingField.h"
#include "ui/editors/SettingsForm.h"
#include "ui/editors/VariablesEditor.h"
#include "ui/theme/PlainText.h"

#include <QAction>
#include <QComboBox>
#include <QPushButton>
#include <QVBoxLayout>

namespace ratescope {
namespace {

QString countNote(std::size_t count)
{
    return count == 0 ? QString() : QString::number(count);
}

template <class Enum>
QString kindNote(Enum kind)
{
    return kind == Enum::None ? QString() : qt(nameOf(kind));
}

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

} // namespace

RequestPanel::RequestPanel(ProfileDocument& document, QAction& adding) : document_(document)
{
    const auto query = [&document](const Profile& p) { return queryTable(document.shownIn(p)); };
    const auto table = [&document](const FieldTable::Binding& binding) {
        return [&document, binding] { return new FieldTable(document, binding); };
    };
    addNoted("Query",
             table({"Query", query,
                    [&document](Profile& p, const Fields& rows) {
                        setQueryTable(document.shownIn(p), rows);
                    }}),
             [query](const Profile& p) { return countNote(query(p).size()); });
    addNoted(
        "Headers",
        table({"Headers", [&document](const Profile& p) { return document.shownIn(p).headers; },
               [&document](Profile& p, const Fields& rows) { document.shownIn(p).headers = rows; },
               true, headerProblem}),
        [&document](const Profile& p) { return countNote(document.shownIn(p).headers.size()); });
    addNoted(
        "Body", [&document] { return new BodyEditor(document); },
        [&document](const Profile& p) { return kindNote(document.shownIn(p).body.kind); });
    addNoted(
        "Auth", [&document] { return authEditor(document); },
        [&document](const Profile& p) {
            const bool isLeftOff =
                p.auth.kind != AuthKind::None && document.shownIn(p).authUse == AuthUse::Never;
            return isLeftOff ? "not with this request" : kindNote(p.auth.kind);
        });
    addNoted(
        "Costs", [&document] { return makeCostsEditor(document); },
        [&document](const Profile& p) { return countNote(document.shownIn(p).costs.size()); });

    const auto variables = [this] {
        auto* editor = new VariablesEditor(document_);
        connect(editor, &VariablesEditor::secretsRequested, this, &RequestPanel::secretsRequested);
        return editor;
    };
    addNoted("Variables", variables, [](const Profile& p) {
        return p.environment.empty() ? countNote(p.variables.size()) : qt(p.environment).left(20);
    });
    addNoted("Locks", SettingsForm::maker(document, "secrets"), [](const Profile& p) {
        return countNote(p.secrets.locked.size() + p.secrets.plain.size());
    });
    addNoted("Connection", SettingsForm::maker(document, "connection"), [](const Profile& p) {
        // Every pasted curl command switches redirects off, which is not worth unfolding for.
        return !p.connection.verifyCertificate ? "certificates unchecked"
               : p.connection == Connection() ||
                       p.connection == Connection{.redirects = Redirects::None}
                   ? ""
                   : "changed";
    });
    addNoted("Signal rules", SettingsForm::maker(document, "signals"),
             [](const Profile& p) { return countNote(p.signals.rules.size()); });

    auto* another = new QPushButton("Add another request");
    another->setObjectName("addAnotherRequest");
    another->setToolTip("Make this a job of several requests, with common auth and variables");
    another->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    connect(another, &QPushButton::clicked, &adding, &QAction::trigger);
    add(another);
}

void RequestPanel::addNoted(const QString& title, Section::ContentMaker makeContent,
                            const std::function<QString(const Profile&)>& note)
{
    auto* section = addSection(title, std::move(makeContent));
    section->setNote(note(document_.profile()));
    section->setOpen(!note(document_.profile()).isEmpty());
    connect(&document_, &ProfileDocument::requestChanged, section,
            [this, section, note] { section->setNote(note(document_.profile())); });
    connect(&document_, &ProfileDocument::requestSwitched, section,
            [this, section, note] { section->setOpen(!note(document_.profile()).isEmpty()); });
}

} // namespace ratescope
