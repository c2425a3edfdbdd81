#include "ui/client/WatchPanel.h"

#include "core/limits/LimitText.h"
#include "core/provenance/KnownLimits.h"
#include "ui/client/CommandEditor.h"
#include "ui/editors/DemoPanel.h"
#include "ui/editors/SettingField.h"
#include "ui/editors/SettingsForm.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QIntValidator>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace ratescope {
namespace {

enum Answerer : std::uint8_t { TheTarget, TheDemoApi };

template <class Widget>
Widget* named(Widget* widget, const char* name, const QString& help)
{
    widget->setObjectName(name);
    widget->setToolTip(plainTooltip(help));
    return widget;
}

} // namespace

WatchPanel::WatchPanel(ProfileDocument& document)
    : document_(document), command_(new CommandEditor("watch")),
      port_(named(new QLineEdit, "watchPort", "The port on 127.0.0.1 that your program is to use")),
      answers_(named(new QComboBox, "watchAnswers",
                     "Pass each request to the host of the URL above, or answer it here")),
      paces_(named(new QCheckBox("Pace the requests"), "watchPaces",
                   "Each request waits here until the pacer lets it go")),
      paceNote_(paragraph({}, TextRole::Muted)),
      addsFaults_(named(new QCheckBox("Add limits and faults"), "watchAddsFaults",
                        "Put the demo API's limits and faults before the real API")),
      limitsNote_(paragraph({}, TextRole::Muted)),
      output_(named(new QPlainTextEdit, "commandOutput", "What the command has printed")),
      column_(new QVBoxLayout(this))
{
    port_->setValidator(new QIntValidator(0, std::numeric_limits<std::uint16_t>::max(), port_));
    port_->setPlaceholderText("any free one");
    port_->setAccessibleName("Port");
    answers_->addItems({"The real API", "The demo API"});
    answers_->setAccessibleName("Answers from");
    paces_->setAccessibleName(paces_->text());
    addsFaults_->setAccessibleName(addsFaults_->text());

    auto* form = new QFormLayout;
    form->setContentsMargins(4, 6, 6, 0);
    form->setVerticalSpacing(4);
    form->addRow(command_);
    form->addRow(formLabel("Port", port_), port_);
    form->addRow(formLabel("Answers from", answers_), ignoringWheel(answers_));
    for (auto* row : std::initializer_list<QWidget*>{paces_, paceNote_, addsFaults_, limitsNote_})
        form->addRow(row);
    column_->setContentsMargins({});
    column_->addLayout(form);
    column_->addStretch();
    output_->setAccessibleName("The command's output");
    output_->setReadOnly(true);
    output_->setFixedHeight(7 * fontMetrics().height());
    output_->hide();
    column_->addWidget(output_);

    connect(&document_, &ProfileDocument::requestChanged, this, &WatchPanel::refresh);
    connect(answers_, &QComboBox::activated, this, &WatchPanel::choicesChanged);
    connect(paces_, &QCheckBox::toggled, this, &WatchPanel::choicesChanged);
    connect(addsFaults_, &QCheckBox::toggled, this, &WatchPanel::choicesChanged);
    connect(this, &WatchPanel::choicesChanged, this, &WatchPanel::refresh);
    refresh();
}

WatchChoices WatchPanel::choices() const
{
    return {answers_->currentIndex() == TheDemoApi, addsFaults_->isChecked(), paces_->isChecked()};
}

std::uint16_t WatchPanel::port() const
{
    if (!port_->text().isEmpty() && !port_->hasAcceptableInput())
        throw InputError("the port must be a number up to 65535");
    return port_->locale().toUShort(port_->text());
}

void WatchPanel::setPacing()
{
    paces_->setChecked(true);
}

void WatchPanel::showOutput(const QString& text)
{
    output_->setPlainText(text);
    output_->moveCursor(QTextCursor::End);
    output_->setVisible(!text.isEmpty());
}

void WatchPanel::setWatching(bool watching)
{
    watching_ = watching;
    refresh();
}

void WatchPanel::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    refresh();
}

void WatchPanel::refresh()
{
    const bool isDemo = isDemoTarget(document_.request().url);
    if (!watching_ && isDemo != std::exchange(wasDemo_, isDemo))
        answers_->setCurrentIndex(isDemo ? TheDemoApi : TheTarget);
    answers_->setEnabled(!isDemo && !watching_);
    command_->setEnabled(!watching_);
    port_->setEnabled(!watching_);

    const auto chosen = choices();
    const auto pacing = document_.profile().policy.pacing;
    paceNote_->setText(pacing == Pacing::Off
                           ? "By the pacer that learns the limits from the responses."
                           : "By the policy's pacing: " + qt(nameOf(pacing)) + ".");
    paceNote_->setVisible(chosen.paces);
    addsFaults_->setVisible(!chosen.standsIn);
    const auto known =
        chosen.standsIn && !isDemo ? knownLimits(document_.aimedProfile()) : Limits();
    limitsNote_->setText("The known limits replace those below: " + qt(formatLimits(known)));
    limitsNote_->setVisible(!known.empty());

    const bool usesFaults = chosen.standsIn || chosen.addsFaults;
    if (!faults_ && usesFaults && isVisible())
        column_->insertWidget(1, faults_ = new DemoPanel(document_), 1);
    if (faults_)
        faults_->setVisible(usesFaults);
}

} // namespace ratescope
