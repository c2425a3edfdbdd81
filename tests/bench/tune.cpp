// What a plan costs on one core, beside one simulation of its job under the policy `default`.

#include "core/tune/Tune.h"

#include "core/limits/LimitText.h"
#include "core/tune/PlanWording.h"

#include <fmt/format.h>

#include <ctime>

using namespace ratescope;

namespace {

template <class Work>
double secondsFor(Work work)
{
    const auto start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void measure(const char* limits, std::uint32_t calls)
{
    const Profile job{.traffic = {.calls = calls, .concurrency = 16},
                      .simulation = {.limit = parseLimits(limits), .latency = 40ms}};
    const WorkWatcher goOn = [](double) { return true; };
    Outlook outlook;
    Tuning tuning;
    const double once = secondsFor([&] { scoreOverSeeds(job, 1, 1, goOn); });
    const double first = secondsFor(
        [&] { outlook = outlookOf(job, AtOnce::RaiseIfNeeded, 1, goOn).value_or(Outlook()); });
    const double search =
        secondsFor([&] { tuning = tune(job, outlook, {}, 1, goOn).value_or(Tuning()); });
    fmt::print("{:48}{:8} calls: simulation {:.2f} s, first answer {:.2f} s, plan {:.2f} s, "
               "{:.1f} times; {}\n",
               limits, calls, once, first, first + search, (first + search) / once,
               describeTrial(tuning.trials.front()));
}

} // namespace

int main()
{
    constexpr auto bucket = "token-bucket:rate=20/s,capacity=11";
    for (const auto* limits : {bucket, "fixed-window:limit=40,window=2s,hint=ietf", "10/s; 100/min",
                               "50/s; 50000/day", "5000/min", "concurrency:limit=8", "1000000/day"})
        measure(limits, 200'000);
    for (const auto calls : {2000U, 20'000U, 2'000'000U})
        measure(bucket, calls);
}
