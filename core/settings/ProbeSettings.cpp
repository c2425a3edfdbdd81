#include "core/limits/LimitText.h"
#include "core/settings/SettingBuilder.h"

namespace ratescope {

std::vector<Setting> probeSettings()
{
    constexpr auto probe = &Profile::probe;
    const auto spec = anyLimits();
    return {
        settingAt<probe, &ProbeSettings::maxRequests>(
            {.key = "probe.max-requests",
             .label = "Requests",
             .help = "The most requests a probe may send. It needs about five times the capacity."},
            countFrom(1, mostProbeRequests)),
        settingAt<probe, &ProbeSettings::maxRefusals>(
            {.key = "probe.max-refusals",
             .label = "Refusals",
             .help = "The most refusals a probe may cause, and so also the most requests it has "
                     "in flight."},
            countFrom(1, mostProbeRequests)),
        settingAt<probe, &ProbeSettings::maxRate>(
            {.key = "probe.max-rate",
             .label = "Rate",
             .help = "The most requests a probe may send in any one second."},
            anyRate()),
        settingAt<probe, &ProbeSettings::maxTime>(
            {.key = "probe.max-time",
             .label = "Time",
             .help = "The longest a probe may take. It needs about three of the longest window, "
                     "and then the hold."},
            timeFrom(100ms, 24h)),
        settingAt<probe, &ProbeSettings::maxCosts>(
            {.key = "probe.max-cost",
             .label = "Cost",
             .help = "The most a probe may spend of a cost, as in tokens=90000. For any other "
                     "unit, three times the capacity that the API advertises.",
             .writtenOnlyIfChanged = true},
            anyAmounts()),
        settingAt<probe, &ProbeSettings::horizon>(
            {.key = "probe.horizon",
             .label = "Hold for",
             .help = "How long a probe then holds just under the rate it found, which exposes a "
                     "longer limit. 0s stops at the first answer.",
             .writtenOnlyIfChanged = true},
            timeFrom(0s, 24h)),
        settingAt<&Profile::found, &FoundLimit::limit>(
            {.key = "found.limit",
             .label = "Known limits",
             .help = "The limits known for this API: typed, advertised or measured."},
            spec),
        settingAt<&Profile::found, &FoundLimit::tightest>(
            {.key = "found.tightest",
             .label = "At its tightest",
             .help = "Those limits at the strict end of the probe's intervals."},
            spec),
        settingAt<&Profile::found, &FoundLimit::loosest>(
            {.key = "found.loosest",
             .label = "At its loosest",
             .help = "Those limits at the generous end of the probe's intervals."},
            spec),
        settingAt<&Profile::found, &FoundLimit::latency>(
            {.key = "found.latency",
             .label = "Latency found",
             .help = "How long an accepted request typically took in that probe."},
            timeFrom(0s, 24h)),
        settingAt<&Profile::found, &FoundLimit::summary>(
            {.key = "found.summary",
             .label = "Summary",
             .help = "What the last probe found, with its intervals and how far it looked."},
            textOf(SettingKind::Text)),
        settingAt<&Profile::found, &FoundLimit::measuredOn, &Provenance::origin>(
            {.key = "found.origin",
             .label = "Origin probed",
             .help = "The server that was probed. The limit is not used for another.",
             .writtenOnlyIfChanged = true},
            textOf(SettingKind::Text)),
        settingAt<&Profile::found, &FoundLimit::measuredOn, &Provenance::request>(
            {.key = "found.request",
             .label = "Request probed",
             .help = "A fingerprint of the method and URL that were probed. When empty, the limit "
                     "belongs to the profile's own request.",
             .writtenOnlyIfChanged = true},
            textOf(SettingKind::Text)),
    };
}

} // namespace ratescope
