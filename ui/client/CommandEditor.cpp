#include "ui/client/CommandEditor.h"

#include "core/base/InputError.h"
#include "core/base/Text.h"
#include "core/import/ShellWords.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QVBoxLayout>

namespace ratescope {

CommandEditor::CommandEditor(const QString& name)
    : command_(new QLineEdit), folder_(new QLineEdit), problem_(paragraph({}, TextRole::Problem))
{
    command_->setObjectName(name + "Command");
    command_->setAccessibleName("Command");
    command_->setPlaceholderText("such as curl --retry 3 {url}/items");
    command_->setToolTip("Your program. {url} and RATESCOPE_URL hold the local address.");
    folder_->setObjectName(name + "Folder");
    folder_->setAccessibleName("Folder to run it in");
    folder_->setPlaceholderText("in the folder " + QDir::toNativeSeparators(QDir::currentPath()));
    folder_->setToolTip("The folder to run it in");
    problem_->setObjectName(name + "Problem");
    problem_->hide();
    auto* label = plainLabel("Command");
    label->setBuddy(command_);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(label);
    for (auto* input : {command_, folder_}) {
        column->addWidget(input);
        connect(input, &QLineEdit::textChanged, problem_, &QWidget::hide);
        connect(input, &QLineEdit::returnPressed, this, &CommandEditor::returnPressed);
    }
    column->addWidget(problem_);
}

QStringList CommandEditor::words() const
{
    const auto typed = command_->text().toStdString();
    std::string_view rest = typed;
    const auto command = takeBashCommand(rest);
    QStringList words;
    for (const auto& word : command.words)
        words.push_back(qt(word));
    // The reader writes a shell's variable as a {{variable}}.
    if (!trimmed(rest).empty() || command.input || !command.inputFile.empty() ||
        words.join(' ').count("{{") > command_->text().count("{{"))
        throw InputError("no shell reads it. For a pipe or a $variable, write sh -c '…'");
    return words;
}

QString CommandEditor::folder() const
{
    const auto typed = folder_->text().trimmed();
    return typed == "~" || typed.startsWith("~/") ? QDir::homePath() + typed.mid(1) : typed;
}

void CommandEditor::showProblem(const QString& problem)
{
    problem_->setText(problem);
    problem_->show();
    command_->setFocus();
}

} // namespace ratescope
