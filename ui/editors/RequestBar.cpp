#include "ui/editors/RequestBar.h"

#include "core/profile/RequestEdits.h"
#include "ui/editors/LockButton.h"
#include "ui/editors/SettingField.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpression>
#include <QToolButton>

namespace ratescope {
namespace {

/// Simulations of the user's own API must not inherit the errors of a demonstration, nor its runs
/// the name and the lesson.
void leaveBehind(Profile& profile, const Profile& demonstration)
{
    if (profile.demo == demonstration.demo)
        profile.demo = Profile().demo;
    if (profile.name == demonstration.name && profile.caption == demonstration.caption) {
        profile.name.clear();
        profile.caption.clear();
    }
}

/// Wherever in the text it is, since a command is never part of a URL. Negative if there is none.
qsizetype startOfCommandIn(const QString& text)
{
    static const QRegularExpression command(R"(curl(\.exe)?\s+(\\\s+|\^\s+)?["'^$h-])",
                                            QRegularExpression::CaseInsensitiveOption);
    return text.indexOf(command);
}

} // namespace

RequestBar::RequestBar(ProfileDocument& document)
    : document_(document), choice_(new QComboBox), row_(new QHBoxLayout), method_(new QComboBox),
      url_(new QLineEdit), problem_(paragraph({}, TextRole::Problem))
{
    choice_->setObjectName("Request on show");
    choice_->setAccessibleName("Request on show");
    choice_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    choice_->setMinimumContentsLength(14);
    method_->setObjectName("method");
    method_->setAccessibleName("Method");
    method_->setEditable(true);
    method_->setInsertPolicy(QComboBox::NoInsert);
    method_->addItems({"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"});
    url_->setObjectName("url");
    url_->setAccessibleName("URL");
    url_->setPlaceholderText("https://api.example.com/items, a pasted curl command, or demo");
    url_->setMaxLength(16 << 20);
    problem_->setObjectName("url problem");
    for (auto* input : std::initializer_list<QWidget*>{choice_, method_, url_})
        input->setMinimumHeight(fontMetrics().height() + 16);

    row_->setSpacing(6);
    row_->addWidget(ignoringWheel(choice_));
    row_->addWidget(ignoringWheel(method_));
    row_->addWidget(url_, 1);
    addPathLock();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(row_);
    column->addWidget(problem_);

    connect(method_, &QComboBox::currentTextChanged, this, [this](const QString& text) {
        document_.edit("Method", [&](Profile& profile) {
            document_.shownIn(profile).method = text.toStdString();
        });
    });
    connect(url_, &QLineEdit::textEdited, this, &RequestBar::handleUrlEdit);
    connect(url_, &QLineEdit::editingFinished, this, [this] {
        document_.edit(
            "URL", [this](Profile& profile) { nameAfterPath(profile, document_.shownIndex()); });
        document_.endStep();
    });
    connect(url_, &QLineEdit::returnPressed, this, &RequestBar::handleReturn);
    connect(&document_, &ProfileDocument::requestChanged, this, &RequestBar::refresh);
    connect(&document_, &ProfileDocument::requestSwitched, this, [this] { showUrlProblem({}); });
    connect(choice_, &QComboBox::activated, this,
            [this](int index) { document_.show(static_cast<std::size_t>(index)); });
    refresh();
}

void RequestBar::addPathLock()
{
    auto* lock = new LockButton(document_);
    lock_ = lock;
    lock->setObjectName("url lock");
    lock->setAccessibleName("The URL's path is secret");
    lock->setText("Path");
    lock->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    lock->setName(pathMark);
    lock->takeShortcutIn(*url_);
    lock->hide();
    row_->addWidget(lock);
    connect(&document_, &ProfileDocument::requestChanged, lock,
            [this, lock] { lock->setVisible(!isDemoTarget(document_.request().url)); });
}

void RequestBar::append(QWidget* buttons)
{
    row_->addWidget(buttons);
}

void RequestBar::insertAfterUrl(QWidget* button)
{
    row_->insertWidget(row_->indexOf(lock_) + 1, button);
}

void RequestBar::focusUrl()
{
    url_->setFocus();
    url_->selectAll();
}

void RequestBar::continueUrl()
{
    url_->setFocus();
    url_->end(false);
}

void RequestBar::showUrlProblem(const QString& problem)
{
    problem_->setText(problem);
    problem_->setVisible(!problem.isEmpty());
    setStyleProperty(*url_, "invalid", !problem.isEmpty());
}

void RequestBar::handleUrlEdit(const QString& text)
{
    const auto before = qt(document_.request().url);
    const auto start = startOfCommandIn(text);
    const bool typed = std::abs(text.size() - before.size()) == 1 &&
                       (text.startsWith(before) || before.startsWith(text));
    if (start < 0 || typed) {
        document_.edit("URL", [&](Profile& profile) {
            const auto url = text.toStdString();
            document_.shownIn(profile).url = url;
            if (isDemoTarget(url) || demoTarget.starts_with(trimmed(url)))
                return;
            for (const auto& demonstration : demonstrations_)
                leaveBehind(profile, demonstration);
        });
        return showUrlProblem({});
    }
    const auto pasted = text.mid(start, url_->cursorPosition() - start);
    url_->setText(before);
    Q_EMIT commandPasted(pasted);
}

void RequestBar::handleReturn()
{
    const auto text = url_->text();
    if (startOfCommandIn(text) != 0)
        return Q_EMIT returnPressed();
    // It was typed key by key, and so has stood in for the URL until now.
    if (document_.undoStack().undoText() == "URL")
        document_.undoStack().undo();
    Q_EMIT commandPasted(text);
}

void RequestBar::refresh()
{
    const auto& request = document_.request();
    if (method_->currentText() != qt(request.method)) {
        const QSignalBlocker quiet(method_);
        method_->setCurrentIndex(method_->findText(qt(request.method)));
        method_->setCurrentText(qt(request.method));
    }
    if (url_->text() != qt(request.url)) {
        url_->setText(qt(request.url));
        url_->setCursorPosition(0);
        showUrlProblem({});
    }
    listRequests();
}

void RequestBar::listRequests()
{
    QStringList names;
    for (const auto& request : document_.profile().requests)
        names.push_back(qt(request.name));
    if (std::exchange(names_, names) != names) {
        choice_->clear();
        choice_->addItems(names);
    }
    choice_->setCurrentIndex(static_cast<int>(document_.shownIndex()));
    choice_->setHidden(names.size() < 2);
}

} // namespace ratescope
