#pragma once

#include <optional>

namespace ratescope {

/// The highest usage at which a limiter still accepts a request, known only as a range.
///
/// Each response narrows the range. One that contradicts it moves the range, and makes it widen
/// a little with every later request, which is how a changed or shared limit is followed.
class Threshold {
public:
    double lowest() const { return low_; }
    double chanceOfRoom(double usage) const;
    /// If there is room: the expected share of the limit that lies unused above `usage`.
    double unusedShare(double usage) const;

    // These return the likelihood of what was seen. `atBest` is the usage that would explain it
    // best, given the doubt about when the request arrived.
    double sawRoom(double usage, double atBest);
    double sawNoRoom(double usage, double atBest);
    void age();

private:
    double contradictedBy(double distance);

    double low_ = 0;
    /// Until there is an upper end, the chance of room halves at `reach_` above the lower one.
    std::optional<double> high_;
    double reach_ = 1;
    double drift_ = 0;
    double sinceContradiction_ = 0;
};

} // namespace ratescope
