#include "core/audit/AuditTrial.h"

namespace ratescope {

std::vector<Duration> AuditTrial::waits() const
{
    std::vector<Duration> waits;
    for (std::size_t next = 1; next < arrivals.size(); ++next)
        waits.push_back(arrivals[next].at - arrivals[next - 1].at);
    return waits;
}

const AuditTrial& firstOf(const Trials& trials, Case kind)
{
    static const AuditTrial notStarted;
    const auto index = static_cast<std::size_t>(kind);
    return index < trials.size() ? trials[index] : notStarted;
}

} // namespace ratescope
