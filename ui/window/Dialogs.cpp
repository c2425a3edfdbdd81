#include "ui/window/Dialogs.h"

#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>

namespace ratescope {

std::optional<int> ask(QWidget* parent, const QString& question, const QString& details,
                       const QStringList& choices, bool cautious)
{
    QMessageBox box(parent);
    box.setWindowTitle("RateScope");
    box.setTextFormat(Qt::PlainText);
    box.setText(details.isEmpty() ? question : question + "\n\n" + details);
    QList<QAbstractButton*> buttons;
    for (const auto& choice : choices) {
        buttons.push_back(box.addButton(choice, QMessageBox::AcceptRole));
        buttons.last()->setObjectName(choice);
    }
    auto* cancel = box.addButton(QMessageBox::Cancel);
    cancel->setObjectName("Cancel");
    box.setDefaultButton(cautious ? cancel : static_cast<QPushButton*>(buttons.first()));
    box.exec();
    const auto taken = buttons.indexOf(box.clickedButton());
    return taken < 0 ? std::nullopt : std::optional(static_cast<int>(taken));
}

std::optional<Variables> askForValues(QWidget* parent, const VariableNames& names,
                                      const VariableNames& secret, const QString& explanation)
{
    QDialog dialog(parent);
    dialog.setWindowTitle("Values for this request");
    dialog.setMinimumWidth(460);
    auto* form = new QFormLayout(&dialog);
    form->addRow(paragraph(explanation));
    std::map<std::string, QLineEdit*> inputs;
    for (const auto& name : names) {
        auto* input = inputs[name] = new QLineEdit;
        input->setObjectName(qt(name));
        input->setAccessibleName(qt(name));
        input->setEchoMode(secret.contains(name) ? QLineEdit::Password : QLineEdit::Normal);
        form->addRow(plainLabel(qt(name)), input);
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    form->addRow(buttons);
    if (dialog.exec() != QDialog::Accepted)
        return std::nullopt;

    Variables values;
    for (const auto& [name, input] : inputs) {
        if (!input->text().isEmpty())
            values[name] = input->text().toStdString();
    }
    return values;
}

} // namespace ratescope
