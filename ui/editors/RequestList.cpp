#include "ui/editors/RequestList.h"

#include "core/base/Units.h"
#include "core/limits/LimitText.h"
#include "core/profile/RequestEdits.h"
#include "core/profile/Requests.h"
#include "core/request/Origin.h"
#include "core/request/References.h"
#include "ui/editors/SettingField.h"
#include "ui/theme/Controls.h"
#include "ui/theme/EntryDelegate.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QScopedValueRollback>
#include <QToolButton>

namespace ratescope {
namespace {

std::uint32_t parseRequestShare(const QString& text)
{
    const auto share = parseCount(text.toStdString());
    if (share > maxShares)
        throw InputError("can be at most " + grouped(maxShares));
    return static_cast<std::uint32_t>(share);
}

double sumOfShares(const std::vector<Request>& requests)
{
    double sum = 0;
    for (const auto& request : requests)
        sum += request.share;
    return sum;
}

} // namespace

RequestList::RequestList(ProfileDocument& document)
    : document_(document), list_(new QListWidget), name_(new QLineEdit), share_(new QLineEdit),
      part_(plainLabel({}, TextRole::Muted)), problem_(paragraph({}, TextRole::Problem)),
      columns_(paragraph())
{
    for (const auto& [widget, name] : {std::pair<QWidget*, QString>(list_, "Requests"),
                                       {name_, "Request name"},
                                       {share_, "Request share"}}) {
        widget->setObjectName(name);
        widget->setAccessibleName(name);
    }
    list_->setItemDelegate(new EntryDelegate(list_));
    list_->setUniformItemSizes(true);
    list_->setMouseTracking(true);
    part_->setObjectName("Request part");
    problem_->setObjectName("Request problem");
    problem_->hide();
    columns_->setObjectName("rowColumns");

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(makeHeading());
    column->addWidget(list_, 1);
    column->addLayout(makeFields());
    column->addWidget(problem_);
    column->addSpacing(gap);
    column->addWidget(plainLabel("Rows", TextRole::Heading));
    column->addWidget(new SettingField(settingNamed("traffic.rows"), document));
    column->addWidget(columns_);
    showColumns(std::nullopt);

    connect(list_, &QListWidget::currentRowChanged, this,
            [this](int row) { document_.show(static_cast<std::size_t>(std::max(row, 0))); });
    connectTyping(*name_, [this](Request& request, const QString& text) {
        const bool needsNone = text.trimmed().isEmpty() && document_.profile().requests.size() == 1;
        request.name = needsNone ? "" : parseLimitWord(text.toStdString());
        if (request.name != document_.request().name &&
            std::ranges::count(document_.profile().requests, request.name, &Request::name) > 0)
            throw InputError("another request is named " + request.name);
    });
    connectTyping(*share_, [](Request& request, const QString& text) {
        request.share = parseRequestShare(text);
    });
    connect(&document_, &ProfileDocument::requestSwitched, this, [this] { setProblem(nullptr); });
    connect(&document_, &ProfileDocument::requestChanged, this, &RequestList::refresh);
    refresh();
}

QLayout* RequestList::makeHeading()
{
    auto* row = new QHBoxLayout;
    row->setSpacing(2);
    row->addWidget(plainLabel("Requests", TextRole::Heading), 1);
    row->addWidget(iconButton(Icon::Add, {"Add a request", [this] { add(); }}));
    row->addWidget(iconButton(Icon::Copy, {"Duplicate the request", [this] { duplicate(); }}));
    removing_ = iconButton(Icon::Remove, {"Remove the request", [this] { remove(); }});
    row->addWidget(removing_);
    return row;
}

QLayout* RequestList::makeFields()
{
    name_->setToolTip("What results call it, and a limit's on=");
    share_->setToolTip(
        "Its part of the calls, against the other requests' shares. 0 leaves it out.");
    auto* form = new QFormLayout;
    form->setVerticalSpacing(4);
    form->addRow("Name", name_);
    form->addRow("Share", share_);
    form->addRow(QString(), part_);
    return form;
}

void RequestList::add()
{
    const auto origin = beforePath(trimmed(document_.request().url));
    insert("Add request", {.url = origin.empty() ? "" : std::string(origin) + "/"});
    Q_EMIT added();
}

void RequestList::duplicate()
{
    insert("Duplicate request", document_.request());
}

void RequestList::rename()
{
    name_->setFocus();
    name_->selectAll();
}

void RequestList::showColumns(const std::optional<VariableNames>& columns)
{
    QStringList references;
    for (const auto& name : columns.value_or(VariableNames()))
        references.push_back(qt(referenceTo(name)));
    columns_->setText(!columns ? "A CSV or JSON Lines file makes a call for each row. Write its "
                                 "columns as {{variables}}."
                      : references.isEmpty() ? "No request uses a column of these rows."
                                             : "Each row gives " + references.join(", ") + ".");
    setStyleProperty(*columns_, "role", qt(nameOf(TextRole::Muted)));
}

void RequestList::showRowProblem(const QString& problem)
{
    columns_->setText(problem);
    setStyleProperty(*columns_, "role", qt(nameOf(TextRole::Problem)));
}

void RequestList::insert(const QString& what, const Request& request)
{
    const auto index = document_.shownIndex();
    try {
        document_.editList(
            what, [&](Profile& profile) { insertRequest(profile, index, request); }, index + 1);
    } catch (const InputError& error) {
        problem_->setText(qt(capitalised(error.what())));
        problem_->show();
    }
}

void RequestList::remove()
{
    const auto index = document_.shownIndex();
    document_.editList(
        "Remove request", [index](Profile& profile) { removeRequest(profile, index); }, index);
}

void RequestList::connectTyping(QLineEdit& input, const Typing& apply)
{
    connect(&input, &QLineEdit::textEdited, this, [this, &input, apply](const QString& text) {
        const QScopedValueRollback guard(typingIn_, &input);
        try {
            auto request = document_.request();
            apply(request, text);
            document_.edit(input.accessibleName(), [&](Profile& profile) {
                setRequest(profile, document_.shownIndex(), request);
            });
            setProblem(nullptr);
        } catch (const InputError& error) {
            setProblem(&input, input.accessibleName() + ": " + qt(error.problem()));
        }
        refresh();
    });
    connect(&input, &QLineEdit::editingFinished, this, [this] {
        document_.endStep();
        refresh();
    });
}

void RequestList::setProblem(QLineEdit* input, const QString& problem)
{
    invalid_ = input;
    kept_ = {document_.request().name, document_.request().share};
    for (auto* each : {name_, share_})
        setStyleProperty(*each, "invalid", each == input);
    problem_->setText(problem);
    problem_->setVisible(!problem.isEmpty());
    document_.setProblem(this, problem);
}

void RequestList::refresh()
{
    const auto& requests = document_.profile().requests;
    const auto& request = document_.request();
    // As after an undo.
    if (invalid_ && !typingIn_ && kept_ != std::pair(request.name, request.share))
        setProblem(nullptr);
    for (const auto& [input, text] :
         {std::pair(name_, qt(request.name)), {share_, QString::number(request.share)}}) {
        if (input != typingIn_ && input != invalid_ && input->text() != text)
            input->setText(text);
    }
    part_->setText(request.share == 0 ? "left out of runs"
                                      : qt(describeShare(request.share / sumOfShares(requests))) +
                                            " of the calls");
    listRequests();
    removing_->setEnabled(requests.size() > 1);
}

void RequestList::listRequests()
{
    const auto& requests = document_.profile().requests;
    const QSignalBlocker quiet(list_);
    while (list_->count() > std::ssize(requests))
        delete list_->takeItem(list_->count() - 1);
    for (int row = 0; const auto& request : requests) {
        auto* item = row < list_->count() ? list_->item(row) : new QListWidgetItem(list_);
        ++row;
        // Without the query, which is long and may hold a key.
        const auto place = qt(std::string_view(request.url).substr(0, request.url.find('?')));
        item->setText(request.name.empty() ? "Request" : qt(request.name));
        item->setData(EntryDelegate::remarkRole, qt(request.method));
        item->setData(EntryDelegate::detailsRole, place.section("://", -1).simplified());
    }
    list_->setCurrentRow(static_cast<int>(document_.shownIndex()));
}

} // namespace ratescope
