#include "ui/run/ReplayBar.h"

#include "core/attempts/Wording.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QToolButton>

namespace ratescope {
namespace {

constexpr int scrubberSteps = 2000;

QToolButton* replayButton(const QString& name, const QString& text)
{
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setText(text);
    button->setProperty("bar", true);
    return button;
}

} // namespace

ReplayBar::ReplayBar(RunModel& run)
    : run_(run), play_(replayButton("replayPlay", "Pause")), scrubber_(new QSlider(Qt::Horizontal)),
      speed_(new QComboBox)
{
    auto* step = replayButton("replayStep", "Next decision");
    auto* close = replayButton("replayClose", "End replay");
    scrubber_->setObjectName("replayPosition");
    scrubber_->setAccessibleName("Position in the replay");
    scrubber_->setRange(0, scrubberSteps);
    scrubber_->setSingleStep(scrubberSteps / 100);
    scrubber_->setPageStep(scrubberSteps / 10);
    speed_->setObjectName("replaySpeed");
    speed_->setAccessibleName("Replay speed");
    for (const double speed : {0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 20.0, 100.0})
        speed_->addItem(QString::number(speed) + "×", speed);
    speed_->setCurrentText("1×");

    // The pane of the selected attempt is not in sight in full screen.
    auto* reason = paragraph();
    reason->setObjectName("replayReason");
    reason->hide();
    connect(&run_, &RunModel::selectionChanged, reason, [this, reason] {
        const auto row = run_.selection();
        reason->setVisible(row.has_value());
        if (row)
            reason->setText(qt(explainAttempt(run_.store().rows()[*row], run_.store().names())));
    });

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(reason);
    auto* row = new QHBoxLayout;
    column->addLayout(row);
    for (auto* part : std::initializer_list<QWidget*>{play_, step, scrubber_, speed_, close})
        row->addWidget(part);
    hide();

    frame_.setInterval(33ms);
    connect(&frame_, &QTimer::timeout, this, &ReplayBar::advance);
    connect(play_, &QToolButton::clicked, this, [this] {
        if (run_.store().now() >= run_.wholeRun()->now())
            seek({});
        setPlaying(!frame_.isActive());
    });
    connect(step, &QToolButton::clicked, this, &ReplayBar::stepToNextDecision);
    connect(close, &QToolButton::clicked, this, [this] { run_.replayTo(std::nullopt); });
    connect(scrubber_, &QSlider::sliderPressed, this, [this] { setPlaying(false); });
    connect(scrubber_, &QSlider::actionTriggered, this, [this] { setPlaying(false); });
    connect(scrubber_, &QSlider::valueChanged, this, [this](int position) {
        run_.replayTo(Instant{scaled(run_.wholeRun()->now().time_since_epoch(),
                                     static_cast<double>(position) / scrubberSteps)});
    });
    connect(&run_, &RunModel::stateChanged, this, [this] {
        setVisible(run_.state() == RunState::Replaying);
        if (isHidden())
            setPlaying(false);
    });
}

void ReplayBar::start()
{
    seek({});
    setPlaying(true);
    play_->setFocus();
}

void ReplayBar::setPlaying(bool playing)
{
    play_->setText(playing ? "Pause" : "Play");
    playing ? frame_.start() : frame_.stop();
    sinceFrame_.start();
}

void ReplayBar::advance()
{
    seek(run_.store().now() + scaled(std::chrono::milliseconds(sinceFrame_.restart()),
                                     speed_->currentData().toDouble()));
    if (run_.store().now() >= run_.wholeRun()->now())
        setPlaying(false);
}

void ReplayBar::stepToNextDecision()
{
    setPlaying(false);
    const auto whole = run_.wholeRun();
    const auto& rows = whole->rows();
    // Several attempts can end in one moment, and each deserves its step.
    const auto selected = run_.selection();
    const auto from = selected && rows[*selected].ended() == run_.store().now()
                          ? *selected + 1
                          : run_.store().rows().size();
    const auto next =
        std::find_if(rows.begin() + static_cast<std::ptrdiff_t>(from), rows.end(),
                     [](const Attempt& attempt) { return attempt.outcome != Outcome::Success; });
    seek(next == rows.end() ? whole->now() : std::max(next->ended(), run_.store().now()));
    if (const auto row = static_cast<Row>(next - rows.begin()); row < run_.store().rows().size())
        run_.select(row);
}

void ReplayBar::seek(Instant time)
{
    run_.replayTo(time);
    const QSignalBlocker quiet(scrubber_);
    scrubber_->setValue(qRound(scrubberSteps * toSeconds(run_.store().now()) /
                               std::max(toSeconds(run_.wholeRun()->now()), 1e-6)));
}

} // namespace ratescope
