#pragma once

#include <QApplication>
#include <QElapsedTimer>
#include <QTest>

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <vector>

namespace ratescope::test {

inline double percentileOf(std::vector<double> values, double share)
{
    std::ranges::sort(values);
    return values.empty()
               ? 0
               : values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

inline double millisecondsOf(const std::function<void()>& action)
{
    QElapsedTimer timer;
    timer.start();
    action();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

inline std::string timeText(double milliseconds)
{
    return milliseconds < 1000 ? fmt::format("{:.0f} ms", milliseconds)
                               : fmt::format("{:.1f} s", milliseconds / 1000);
}

/// "total (longest stall of the window's thread)", for work that ends when `done` holds.
inline std::string timeAndStall(const std::function<void()>& start,
                                const std::function<bool()>& done)
{
    const QDeadlineTimer patience(std::chrono::minutes(3));
    double longest = 0;
    const double total = millisecondsOf([&] {
        longest = millisecondsOf(start);
        do {
            longest = std::max(longest, millisecondsOf([] { QApplication::processEvents(); }));
            QTest::qSleep(1);
        } while (!done() && !patience.hasExpired());
    });
    return patience.hasExpired() ? "did not end"
                                 : fmt::format("{} ({})", timeText(total), timeText(longest));
}

} // namespace ratescope::test
