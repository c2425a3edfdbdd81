#include "ui/run/RunName.h"

#include "core/provenance/Provenance.h"
#include "ui/theme/PlainText.h"

namespace ratescope {

QDateTime startOf(const RunInfo& info)
{
    return QDateTime::fromMSecsSinceEpoch(info.started.time_since_epoch() / 1ms);
}

QString describeStart(const RunInfo& info)
{
    return startOf(info).toString("d MMM yyyy, HH:mm:ss");
}

QString subjectOf(const RunInfo& info)
{
    return qt(info.profile.name.empty() ? describeTarget(info.profile) : info.profile.name);
}

} // namespace ratescope
