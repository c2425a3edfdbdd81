#include "ui/editors/FieldTable.h"

#include "ui/editors/LockButton.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QToolButton>

namespace ratescope {
namespace {

/// Beyond this, rows are kept and sent but get no inputs, which would take seconds to make.
constexpr std::size_t mostLinesShown = 300;
constexpr int longestFieldValue = 1 << 20;

void setTextIfOther(QLineEdit& line, const std::string& text)
{
    if (line.text() != qt(text)) {
        line.setText(qt(text));
        line.setCursorPosition(0);
    }
}

} // namespace

FieldTable::FieldTable(ProfileDocument& document, Binding binding)
    : document_(document), binding_(std::move(binding)), column_(new QVBoxLayout(this)),
      problem_(paragraph({}, TextRole::Problem))
{
    column_->setContentsMargins({});
    column_->setSpacing(3);
    column_->addWidget(problem_);
    const auto reread = [this](bool force) {
        const auto fields = binding_.get(document_.profile());
        if ((std::exchange(lastSeen_, fields) != fields || force) && !committing_) {
            rows_ = fields;
            showRows();
        }
    };
    connect(&document_, &ProfileDocument::requestSwitched, this, [reread] { reread(true); });
    connect(&document_, &ProfileDocument::requestChanged, this, [reread] { reread(false); });
    reread(true);
}

void FieldTable::setOffersFiles(bool offered)
{
    if (std::exchange(offersFiles_, offered) != offered)
        showRows();
}

void FieldTable::addLine()
{
    const auto index = lines_.size();
    const Line line{
        new QWidget,     new QCheckBox,  new QLineEdit, new QLineEdit, new LockButton(document_),
        new QToolButton, new QToolButton};
    auto* row = new QHBoxLayout(line.widget);
    row->setContentsMargins({});
    row->setSpacing(3);
    for (const auto& [input, role, stretch] :
         {std::tuple<QWidget*, QString, int>(line.enabled, "switch", 0),
          {line.name, "name", 2},
          {line.value, "value", 3},
          {line.lock, "lock", 0},
          {line.file, "file", 0},
          {line.remove, "remove", 0}}) {
        input->setObjectName(QString("%1 %2 %3").arg(binding_.title, role).arg(index));
        input->setAccessibleName(
            QString("%1, row %2: %3").arg(binding_.title).arg(index + 1).arg(role));
        row->addWidget(input, stretch);
    }
    line.enabled->setVisible(binding_.hasSwitches);
    line.enabled->setToolTip("Send this row");
    line.name->setPlaceholderText(binding_.placeholders.first);
    line.value->setPlaceholderText(binding_.placeholders.second);
    line.value->setMaxLength(longestFieldValue);
    line.lock->setVisible(binding_.hasLocks);
    if (binding_.hasLocks)
        line.lock->takeShortcutIn(*line.widget);
    line.file->setText("File");
    line.file->setCheckable(true);
    line.remove->setText("×");
    line.remove->setToolTip("Remove this row");
    line.remove->setProperty("flat", true);

    connect(line.enabled, &QCheckBox::clicked, this,
            [this, index](bool on) { change(index, [&](Field& field) { field.enabled = on; }); });
    connect(line.name, &QLineEdit::textEdited, this, [this, index](const QString& text) {
        change(index, [&](Field& field) { field.name = text.toStdString(); });
    });
    connect(line.value, &QLineEdit::textEdited, this, [this, index](const QString& text) {
        change(index, [&](Field& field) { field.value = text.toStdString(); });
    });
    for (auto* input : {line.name, line.value})
        connect(input, &QLineEdit::editingFinished, &document_, &ProfileDocument::endStep);
    connect(line.file, &QToolButton::clicked, this, [this, index](bool on) {
        const auto path = on ? QFileDialog::getOpenFileName(this, "File to upload") : QString();
        change(index, [&](Field& field) {
            field.isFile = !path.isEmpty();
            field.fileName.reset();
            field.value = field.isFile ? path.toStdString() : field.value;
        });
    });
    connect(line.remove, &QToolButton::clicked, this, [this, index] {
        rows_.erase(rows_.begin() + static_cast<std::ptrdiff_t>(index));
        document_.endStep();
        commit();
        document_.endStep();
    });

    column_->insertWidget(static_cast<int>(index), line.widget);
    lines_.push_back(line);
}

void FieldTable::change(std::size_t index, const std::function<void(Field&)>& action)
{
    rows_.resize(std::max(rows_.size(), index + 1));
    action(rows_[index]);
    commit();
}

void FieldTable::commit()
{
    const QScopedValueRollback guard(committing_, true);
    auto filled = rows_;
    std::erase_if(filled,
                  [](const Field& field) { return field.name.empty() && field.value.empty(); });
    document_.edit(binding_.title, [&](Profile& profile) { binding_.set(profile, filled); });
    showRows();
}

void FieldTable::showRows()
{
    while (lines_.size() <= std::min(rows_.size(), mostLinesShown))
        addLine();
    QString problem;
    for (std::size_t index = 0; index < lines_.size(); ++index) {
        const auto& line = lines_[index];
        const bool exists = index < rows_.size();
        const auto field = exists ? rows_[index] : Field();
        line.widget->setVisible(index <= rows_.size());
        line.enabled->setChecked(exists && field.enabled);
        line.enabled->setEnabled(exists);
        setTextIfOther(*line.name, field.name);
        setTextIfOther(*line.value, field.value);
        line.lock->setName(field.isFile ? "" : trimmed(Readings(field.name).plainest()));
        line.file->setVisible(offersFiles_);
        line.file->setChecked(field.isFile);
        line.remove->setEnabled(exists);

        const auto wrong =
            binding_.check && field.enabled && field != Field() ? binding_.check(field) : QString();
        setStyleProperty(*line.name, "invalid", !wrong.isEmpty());
        if (problem.isEmpty() && !wrong.isEmpty())
            problem = QString("%1, row %2: ").arg(binding_.title).arg(index + 1) + wrong;
    }
    document_.setProblem(this, problem);
    if (problem.isEmpty() && rows_.size() > lines_.size())
        problem = QString("%1 more rows are in use but not shown. Edit them in the file.")
                      .arg(rows_.size() - lines_.size());
    problem_->setText(problem);
    problem_->setVisible(!problem.isEmpty());
}

} // namespace ratescope
