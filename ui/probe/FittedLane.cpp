#include "ui/probe/FittedLane.h"

#include "core/base/Units.h"
#include "core/probe/diagnosis/Precision.h"

namespace ratescope {

std::optional<RoomLane> fittedLaneOf(const ProbeResult& result)
{
    constexpr int roomPoints = 4000;
    const auto& diagnosis = result.diagnosis;
    if (!areOneRule(diagnosis.candidates) || diagnosis.candidates.front().rate.empty())
        return std::nullopt;
    const auto& best = diagnosis.candidates.front().best;
    const double capacity = best.spec.capacity;
    RoomLane lane{.name = "fitted, of " + describeNumber(capacity)};
    const auto end = diagnosis.explained.back().ended;
    for (const auto& [time, room] : best.roomDuring(diagnosis.explained, end, roomPoints))
        lane.own.add(time, room / capacity);
    // The probe may go on sending, as in a hold, and the fit knows nothing of that.
    lane.own.endAt(end);
    return lane;
}

} // namespace ratescope
