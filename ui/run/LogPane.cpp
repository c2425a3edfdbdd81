#include "ui/run/LogPane.h"

#include "core/attempts/Wording.h"
#include "ui/theme/PlainText.h"

namespace ratescope {
namespace {

constexpr int linesKept = 2000;

} // namespace

LogPane::LogPane(RunModel& run) : run_(run)
{
    setObjectName("logPane");
    setAccessibleName("Log");
    setReadOnly(true);
    setMaximumBlockCount(linesKept);
    setPlaceholderText("Each retry and each failed call gets a line here.");
    connect(&run_, &RunModel::grew, this, &LogPane::catchUp);
    connect(&run_, &RunModel::replaced, this, [this] {
        clear();
        seen_ = 0;
        catchUp();
    });
}

void LogPane::showEvent(QShowEvent* event)
{
    QPlainTextEdit::showEvent(event);
    catchUp();
}

void LogPane::catchUp()
{
    if (!isVisible())
        return;
    const auto& rows = run_.store().rows();
    QStringList lines;
    for (auto row = rows.size(); row > seen_ && lines.size() < linesKept; --row) {
        if (const auto& attempt = rows[row - 1]; isWorthLogging(attempt))
            lines.prepend(qt(trimmed(logLine(attempt, run_.store().names()))));
    }
    seen_ = rows.size();
    if (!lines.isEmpty())
        appendPlainText(lines.join('\n'));
}

} // namespace ratescope
