#include "ui/run/SourceLine.h"

#include "core/provenance/Provenance.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QLabel>

namespace ratescope {

QLabel* makeSourceLine(const ProfileDocument& document, const RunModel& run)
{
    auto* line = paragraph({}, TextRole::Heading);
    line->setObjectName("resultSource");
    const auto refresh = [line, &document, &run] {
        const auto& info = run.store().info();
        const bool aboutToBeRedrawn =
            info.kind == RunKind::Simulated && document.profile().simulation.on;
        // A watched program's requests are never the profile's.
        if (info.kind == RunKind::Watched) {
            line->setText("A program's requests to " + qt(info.profile.requests.front().url));
            return line->setVisible(!run.isUnderWay());
        }
        const bool foreign = run.state() != RunState::Empty && !aboutToBeRedrawn &&
                             !areOneSubject(info.profile, document.profile());
        line->setText(foreign ? "These results are from another request: " +
                                    qt(describeTarget(info.profile))
                              : QString());
        line->setVisible(foreign);
    };
    QObject::connect(&document, &ProfileDocument::changed, line, refresh);
    QObject::connect(&run, &RunModel::stateChanged, line, refresh);
    refresh();
    return line;
}

} // namespace ratescope
