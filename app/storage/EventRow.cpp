#include "app/storage/EventRow.h"

#include "core/attempts/Wording.h"

#include <QRegularExpression>

#include <map>

namespace ratescope {
namespace {

enum class EventKind : std::uint8_t { Marker, Hold, Rate, Level };
constexpr auto namesOf(EventKind)
{
    return names("marker", "hold", "rate", "level");
}

enum class MarkerType : std::uint8_t {
    Edit,
    MissedDeadline,
    EpochRetryAfter,
    Charges,
    ProbeEnd,
    Doubt,
    CommandEnd
};
constexpr auto namesOf(MarkerType)
{
    return names("edit", "missed-deadline", "epoch-retry-after", "charges", "probe-end", "doubt",
                 "command-end");
}

struct RowFiller {
    EventRow& row;

    template <class Type>
    void set(EventKind kind, Type type) const
    {
        row.kind = nameOf(kind);
        row.type = nameOf(type);
    }

    void operator()(const RunEvent::Edit& edit) const
    {
        set(EventKind::Marker, MarkerType::Edit);
        row.subject = edit.changes;
    }

    void operator()(const RunEvent::MissedDeadline& missed) const
    {
        set(EventKind::Marker, MarkerType::MissedDeadline);
        row.call = missed.call;
    }

    void operator()(const RunEvent::EpochRetryAfter& /*seen*/) const
    {
        set(EventKind::Marker, MarkerType::EpochRetryAfter);
    }

    void operator()(const RunEvent::Charges& made) const
    {
        set(EventKind::Marker, MarkerType::Charges);
        row.value = static_cast<double>(made.charges);
        row.call = made.calls;
    }

    void operator()(const RunEvent::ProbeEnd& end) const
    {
        set(EventKind::Marker, MarkerType::ProbeEnd);
        row.subject = std::string(nameOf(end.ending)) + '\n' + end.limits + '\n' + end.answer;
    }

    void operator()(const RunEvent::Doubt& doubt) const
    {
        set(EventKind::Marker, MarkerType::Doubt);
        row.subject = nameOf(doubt.cause);
    }

    void operator()(const RunEvent::CommandEnd& end) const
    {
        set(EventKind::Marker, MarkerType::CommandEnd);
        row.value = end.exitCode;
    }

    void operator()(const RunEvent::Hold& hold) const
    {
        set(EventKind::Hold, hold.cause);
        row.length = hold.length;
    }

    void operator()(const RunEvent::Pace& pace) const
    {
        row.kind = nameOf(EventKind::Rate);
        row.value = pace.perSecond;
    }

    void operator()(const RunEvent::Level& level) const
    {
        set(EventKind::Level, level.source);
        row.subject = level.limit;
        row.value = level.share;
    }
};

RunEvent::What markerOf(const EventRow& row)
{
    const auto type = parseName<MarkerType>(row.type);
    if (type == MarkerType::MissedDeadline)
        return RunEvent::MissedDeadline{static_cast<std::uint32_t>(row.call)};
    if (type == MarkerType::EpochRetryAfter)
        return RunEvent::EpochRetryAfter{};
    if (type == MarkerType::Charges)
        return RunEvent::Charges{static_cast<std::uint64_t>(std::clamp(row.value, 0.0, 1e18)),
                                 row.call};
    if (type == MarkerType::ProbeEnd) {
        const auto part = [text = QString::fromStdString(row.subject)](int from, int to) {
            return text.section('\n', from, to).toStdString();
        };
        return RunEvent::ProbeEnd{parseName<ProbeEnding>(part(0, 0)), part(1, 1), part(2, -1)};
    }
    if (type == MarkerType::Doubt)
        return RunEvent::Doubt{parseName<RunEvent::Doubt::Cause>(row.subject)};
    if (type == MarkerType::CommandEnd)
        return RunEvent::CommandEnd{static_cast<std::uint32_t>(std::clamp(row.value, 0.0, 1e9))};
    return RunEvent::Edit{row.subject};
}

RunEvent::What markerOfVersion1(const std::string& label)
{
    static const QRegularExpression deadline(R"(^call (\d+) passed its deadline$)");
    static const QRegularExpression charges(R"(^([\d,]+) charges? for ([\d,]+) calls?$)");
    static const QRegularExpression probeEnd("^probe ended: ([a-z-]+)$");
    const auto text = QString::fromStdString(label);
    if (const auto found = deadline.match(text); found.hasMatch())
        return RunEvent::MissedDeadline{found.captured(1).toUInt()};
    if (const auto found = charges.match(text); found.hasMatch())
        return RunEvent::Charges{found.captured(1).remove(',').toULongLong(),
                                 found.captured(2).remove(',').toULongLong()};
    if (const auto found = probeEnd.match(text); found.hasMatch())
        return RunEvent::ProbeEnd{parseName<ProbeEnding>(found.captured(1).toStdString())};
    return RunEvent::Edit{label};
}

} // namespace

EventRow rowOf(const RunEvent& event)
{
    EventRow row{.at = event.at, .label = describeEvent(event)};
    std::visit(RowFiller{row}, event.what);
    return row;
}

RunEvent eventOf(const EventRow& row)
{
    const auto kind = parseName<EventKind>(row.kind);
    if (kind == EventKind::Marker)
        return {row.at, markerOf(row)};
    if (kind == EventKind::Hold)
        return {row.at, RunEvent::Hold{parseName<RunEvent::Hold::Cause>(row.type), row.length}};
    if (kind == EventKind::Rate)
        return {row.at, RunEvent::Pace{row.value}};
    return {row.at,
            RunEvent::Level{parseName<RunEvent::Level::Source>(row.type), row.subject, row.value}};
}

RunEvent eventOfVersion1(const EventRow& row)
{
    static const std::map<std::string_view, std::string_view> typesByLabel{
        {"paused", "paused"},
        {"breaker open", "breaker"},
        {"quota spent", "quota-spent"},
        {"shared pause", "shared-pause"},
        {"Waiting out the server's hint", "hint"},
        {"limiter's level", "server"},
        {"retry budget", "retry-budget"}};
    if (parseName<EventKind>(row.kind) == EventKind::Marker)
        return {row.at, markerOfVersion1(row.label)};
    auto typed = row;
    const auto found = typesByLabel.find(row.label);
    typed.type = found == typesByLabel.end() ? row.label : found->second;
    return eventOf(typed);
}

} // namespace ratescope
