#include "ui/editors/SettingField.h"

#include "core/settings/Misfit.h"
#include "core/settings/Slider.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFocusEvent>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScopedValueRollback>
#include <QSlider>
#include <QToolButton>

namespace ratescope {
namespace {

constexpr int sliderSteps = 120;

class WheelFilter final : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        if (event->type() != QEvent::Wheel)
            return false;
        event->ignore();
        return true;
    }
};

} // namespace

QWidget* ignoringWheel(QWidget* input)
{
    input->setFocusPolicy(Qt::StrongFocus);
    input->installEventFilter(new WheelFilter(input));
    return input;
}

QWidget* addToRow(QHBoxLayout& row, std::string_view key, ProfileDocument& document, int stretch)
{
    const auto& setting = settingNamed(key);
    auto* field = new SettingField(setting, document);
    auto* label = plainLabel(qt(setting.label));
    label->setBuddy(field->input());
    row.addWidget(label);
    row.addWidget(field, stretch);
    field->input()->setMinimumWidth(field->fontMetrics().horizontalAdvance("1,000,000") + 14);
    return field->input();
}

SettingField::SettingField(const Setting& setting, ProfileDocument& document)
    : setting_(setting), document_(document), problem_(paragraph({}, TextRole::Problem)),
      misfit_(paragraph({}, TextRole::Problem)), reminder_(paragraph({}, TextRole::Muted))
{
    auto* row = new QHBoxLayout;
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(row);
    column->addWidget(problem_);
    column->addWidget(misfit_);
    column->addWidget(reminder_);
    row->setSpacing(6);

    if (setting.kind == SettingKind::Switch)
        addSwitch(*row);
    else if (setting.kind == SettingKind::Choice)
        addChoice(*row);
    else if (setting.kind == SettingKind::Lines)
        addLines(*row);
    else
        addLine(*row);
    if (setting.slider)
        addSlider(*row);

    input_->setObjectName(qt(setting.key));
    input_->setAccessibleName(qt(setting.label));
    input_->setAccessibleDescription(qt(setting.help));
    problem_->setObjectName(qt(setting.key) + " problem");
    misfit_->setObjectName(qt(setting.key) + " misfit");
    reminder_->setObjectName(qt(setting.key) + " pending");
    input_->installEventFilter(this);
    setToolTip(plainTooltip(qt(setting.help) + "\n" + qt(setting.key)));
    connect(&document_, &ProfileDocument::loaded, this, [this] { refresh(true); });
    connect(&document_, &ProfileDocument::changed, this, [this] {
        refresh(false);
        showMisfit();
    });
    connect(&document_, &ProfileDocument::liveEnded, this, &SettingField::commit);
    connect(this, &QObject::destroyed, &document_,
            [&document, this] { document.setProblem(this, {}); });
    refresh(true);
}

void SettingField::addSwitch(QHBoxLayout& row)
{
    auto* box = new QCheckBox(qt(setting_.label));
    connect(box, &QCheckBox::clicked, this, [this](bool on) {
        apply(on ? "on" : "off");
        document_.endStep();
    });
    show_ = [box](const QString& text) { box->setChecked(text == "on"); };
    row.addWidget(input_ = box);
}

void SettingField::addChoice(QHBoxLayout& row)
{
    auto* choice = new QComboBox;
    const auto& captions = setting_.captions.empty() ? setting_.choices : setting_.captions;
    for (std::size_t index = 0; index < captions.size(); ++index)
        choice->addItem(qt(captions[index]), qt(setting_.choices[index]));
    connect(choice, &QComboBox::activated, this, [this, choice] {
        apply(choice->currentData().toString());
        document_.endStep();
    });
    show_ = [choice](const QString& text) { choice->setCurrentIndex(choice->findData(text)); };
    row.addWidget(input_ = ignoringWheel(choice));
}

void SettingField::addLine(QHBoxLayout& row)
{
    auto* line = new QLineEdit;
    if (setting_.canBeOff)
        line->setPlaceholderText(qt(offValue));
    else if (setting_.kind == SettingKind::Text)
        line->setPlaceholderText(qt(setting_.range).remove('`'));
    connect(line, &QLineEdit::textEdited, this, &SettingField::handleTyping);
    connect(line, &QLineEdit::returnPressed, this, &SettingField::commit);
    connect(line, &QLineEdit::editingFinished, this, [this] {
        if (pending_)
            return;
        document_.endStep();
        refresh(problem_->isHidden());
    });
    show_ = [this, line](const QString& text) {
        line->setText(setting_.canBeOff && text == qt(offValue) ? "" : text);
    };
    row.addWidget(input_ = line);

    if (setting_.kind == SettingKind::Secret) {
        line->setPlaceholderText("a value, or {{NAME}}");
        connect(line, &QLineEdit::textChanged, line, [line](const QString& text) {
            line->setEchoMode(text.isEmpty() || text.startsWith('{') ? QLineEdit::Normal
                                                                     : QLineEdit::Password);
        });
    } else if (setting_.kind == SettingKind::Path) {
        auto* browse = new QToolButton;
        browse->setText("…");
        browse->setAccessibleName("Choose " + qt(setting_.label));
        connect(browse, &QToolButton::clicked, this, [this] {
            if (const auto path = QFileDialog::getOpenFileName(this, qt(setting_.label));
                !path.isEmpty()) {
                apply(path);
                refresh(true);
            }
        });
        row.addWidget(browse);
    }
}

void SettingField::addLines(QHBoxLayout& row)
{
    auto* lines = new QPlainTextEdit;
    lines->setPlaceholderText(qt(setting_.help));
    lines->setTabChangesFocus(true);
    lines->setFixedHeight(fontMetrics().height() * 5);
    connect(lines, &QPlainTextEdit::textChanged, this,
            [this, lines] { handleTyping(lines->toPlainText()); });
    show_ = [lines](const QString& text) {
        const QSignalBlocker quiet(lines);
        lines->setPlainText(text);
    };
    row.addWidget(input_ = lines);
}

void SettingField::addSlider(QHBoxLayout& row)
{
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setObjectName(qt(setting_.key) + " slider");
    slider->setAccessibleName(qt(setting_.label) + " slider");
    slider->setRange(0, sliderSteps);
    slider->setSingleStep(3);
    // In proportion, so that both grow with larger type.
    input_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    row.setStretchFactor(input_, 4);
    row.addWidget(ignoringWheel(slider), 5);

    connect(slider, &QSlider::valueChanged, this, [this](int step) {
        apply(qt(sliderValue(setting_, static_cast<double>(step) / sliderSteps)));
        show_(qt(setting_.get(document_.profile())));
    });
    connect(slider, &QSlider::sliderReleased, &document_, &ProfileDocument::endStep);
    const auto place = [this, slider] {
        const auto value = setting_.get(document_.profile());
        const QSignalBlocker quiet(slider);
        if (sliderValue(setting_, static_cast<double>(slider->value()) / sliderSteps) != value)
            slider->setValue(qRound(sliderPosition(setting_, document_.profile()) * sliderSteps));
    };
    connect(&document_, &ProfileDocument::changed, this, place);
    place();
}

bool SettingField::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() != QEvent::FocusOut || !pending_)
        return false;
    // Whoever opens a menu or turns to another window, say to copy a value, has not finished.
    const auto reason = static_cast<QFocusEvent*>(event)->reason();
    if (reason == Qt::ActiveWindowFocusReason || reason == Qt::PopupFocusReason ||
        reason == Qt::MenuBarFocusReason)
        return false;
    // Switching a limit off can flood a server, so a stray click must not do it.
    if (setting_.canBeOff && pending_->trimmed().isEmpty())
        refresh(true);
    else
        commit();
    return false;
}

void SettingField::handleTyping(const QString& text)
{
    if (!document_.isLive())
        return apply(text);
    try {
        auto trial = document_.profile();
        setting_.set(trial, text.toStdString());
        setProblem({});
    } catch (const InputError& error) {
        setProblem(error.what());
    }
    setPending(text);
}

void SettingField::commit()
{
    if (const auto text = pending_)
        apply(*text);
}

void SettingField::setPending(const std::optional<QString>& text)
{
    pending_ = text;
    const bool shown = text && problem_->isHidden();
    if (!shown)
        reminder_->clear();
    else if (setting_.kind == SettingKind::Lines)
        reminder_->setText("Pending: leave the field to apply");
    else if (setting_.canBeOff && text.value_or("").trimmed().isEmpty())
        reminder_->setText("Pending: Enter switches it off");
    else
        reminder_->setText("Pending: Enter applies it");
    reminder_->setVisible(shown);
    setStyleProperty(*input_, "pending", shown);
}

void SettingField::apply(const QString& text)
{
    setPending(std::nullopt);
    const QScopedValueRollback guard(applying_, true);
    try {
        document_.edit(qt(setting_.label),
                       [&](Profile& profile) { setting_.set(profile, text.toStdString()); });
        setProblem({});
    } catch (const InputError& error) {
        setProblem(error.what());
    }
}

void SettingField::setProblem(const QString& problem)
{
    problem_->setText(problem);
    problem_->setVisible(!problem.isEmpty());
    showMisfit();
    document_.setProblem(this, problem.isEmpty() ? problem : qt(setting_.label) + ": " + problem);
}

void SettingField::showMisfit()
{
    const bool hasProblem = !problem_->text().isEmpty();
    misfit_->setText(hasProblem ? QString() : qt(misfitOf(setting_, document_.profile())));
    misfit_->setVisible(!misfit_->text().isEmpty());
    setStyleProperty(*input_, "invalid", hasProblem || !misfit_->text().isEmpty());
}

void SettingField::refresh(bool force)
{
    const auto value = setting_.get(document_.profile());
    const bool differs = std::exchange(value_, value) != value;
    const bool hiddenWithProblem =
        !problem_->isHidden() && !setting_.appliesTo(document_.profile());
    if (applying_ || !(force || differs || hiddenWithProblem))
        return;
    show_(qt(value));
    setProblem({});
    setPending(std::nullopt);
}

} // namespace ratescope
