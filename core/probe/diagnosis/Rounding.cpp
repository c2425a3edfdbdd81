#include "core/probe/diagnosis/Rounding.h"

#include <array>
#include <span>

namespace ratescope {
namespace {

constexpr int mostDigits = 6;
constexpr std::array secondsInUnits{1.0, 60.0, 3600.0};
/// A faster limit is hardly ever stated by the hour.
constexpr double mostInHour = 20'000;

struct Rounded {
    double value = 0;
    /// A last 5 counts as half.
    double digits = mostDigits;
};

Rounded roundedWithin(Range range)
{
    const double middle = range.middle();
    if (middle <= 0 || middle == unbounded)
        return {range.low};
    const double magnitude = std::floor(std::log10(range.high));
    for (int digits = 1; digits < mostDigits; ++digits) {
        for (const double multiple : {5.0, 1.0}) {
            const double unit = multiple * std::pow(10.0, magnitude + 1 - digits);
            const double value = std::round(middle / unit) * unit;
            if (value > 0 && range.holds(value))
                return {value, std::max(1.0, digits - (multiple > 1 ? 0.5 : 0))};
        }
    }
    return {middle};
}

/// Few people choose 700 a minute.
bool beginsOddly(double value)
{
    return value / std::pow(10.0, std::floor(std::log10(value))) > 6.5;
}

Range times(Range range, double factor)
{
    return {range.low * factor, range.high * factor};
}

} // namespace

double roundestIn(Range range)
{
    return roundedWithin(range).value;
}

Duration roundestDurationIn(Range seconds)
{
    auto best = roundedWithin(seconds);
    for (const double unit : std::span(secondsInUnits).subspan(1)) {
        const auto other = roundedWithin(times(seconds, 1 / unit));
        if (other.value >= 1 && other.digits <= best.digits)
            best = {other.value * unit, other.digits};
    }
    return fromSeconds(best.value);
}

Rate roundestRateIn(Range perSecond)
{
    Rounded best{perSecond.middle()};
    for (const double unit : secondsInUnits) {
        const auto other = roundedWithin(times(perSecond, unit));
        if (unit == secondsInUnits.back() && other.value > mostInHour)
            continue;
        // A longer unit has to be clearly rounder, or there would be three chances for a fluke.
        if (other.value >= 1 && other.digits + (beginsOddly(other.value) ? 1 : 0.5) < best.digits)
            best = {other.value / unit, other.digits};
    }
    return {best.value};
}

} // namespace ratescope
