#include "app/storage/RecordingRows.h"

#include <QSqlQuery>

#include <fmt/format.h>

#include <limits>

namespace ratescope {
namespace {

QVariant column(Duration duration)
{
    return qint64{duration.count()};
}
QVariant column(Instant instant)
{
    return column(instant.time_since_epoch());
}
QVariant column(MaybeDuration duration)
{
    return duration ? column(*duration) : QVariant();
}
QVariant column(std::string_view text)
{
    return QString::fromUtf8(text.empty() ? "" : text.data(), std::ssize(text));
}
QVariant column(std::uint64_t count)
{
    return static_cast<qint64>(count);
}
QVariant quotaColumn(float count)
{
    return count < 0 ? QVariant() : QVariant(double{count});
}

/// Reads a row's columns from left to right.
class Cursor {
public:
    explicit Cursor(const QSqlQuery& row) : row_(row) {}

    QVariant next() { return row_.value(++column_); }
    std::string text() { return next().toString().toStdString(); }
    Duration duration() { return maybeDuration().orZero(); }

    MaybeDuration maybeDuration()
    {
        const auto value = next();
        return value.isNull() ? MaybeDuration() : Duration(within(value, forever.count()));
    }

    template <class Count>
    Count count()
    {
        return static_cast<Count>(
            within(next(), static_cast<qint64>(std::min<std::uint64_t>(
                               std::numeric_limits<Count>::max(), 1ULL << 62))));
    }

    float quota()
    {
        const auto value = next();
        return value.isNull() ? -1 : std::clamp(value.toFloat(), 0.0F, 1e18F);
    }

    template <class Enum>
    Enum name()
    {
        return parseName<Enum>(text());
    }

    Headers headers()
    {
        Headers all;
        for (const auto& line : next().toString().split('\n', Qt::SkipEmptyParts))
            all.push_back(
                {line.section(": ", 0, 0).toStdString(), line.section(": ", 1).toStdString()});
        return all;
    }

private:
    qint64 within(const QVariant& value, qint64 highest) const
    {
        const auto number = value.toLongLong();
        if (number < 0 || number > highest)
            throw InputError(fmt::format("column {} of row {} is out of range", column_ + 1,
                                         row_.value(0).toLongLong()));
        return number;
    }

    const QSqlQuery& row_;
    int column_ = 0;
};

} // namespace

std::span<const char* const> recordingSchema()
{
    static constexpr std::array statements{
        "CREATE TABLE run (id INTEGER PRIMARY KEY, kind TEXT, started TEXT, seed TEXT, profile "
        "TEXT)",
        "CREATE TABLE progress (id INTEGER PRIMARY KEY, elapsed_us INTEGER, planned INTEGER, "
        "started INTEGER, succeeded INTEGER, failed INTEGER, asked REAL, last_start_us INTEGER, "
        "cut_short TEXT)",
        "CREATE TABLE attempts (id INTEGER PRIMARY KEY, sent_us INTEGER, latency_us INTEGER, "
        "queued_us INTEGER, call_time_us INTEGER, hint_us INTEGER, wait_us INTEGER, quota_limit "
        "REAL, quota_remaining REAL, call INTEGER, attempt INTEGER, attempts_left INTEGER, status "
        "INTEGER, outcome TEXT, reason TEXT, fault TEXT, delivery TEXT, cause TEXT, protocol TEXT)",
        "CREATE TABLE details (id INTEGER PRIMARY KEY, method TEXT, url TEXT, request_headers "
        "TEXT, response_headers TEXT, body BLOB, body_size INTEGER, notes TEXT)",
        "CREATE TABLE events (id INTEGER PRIMARY KEY, kind TEXT, at_us INTEGER, label TEXT, "
        "length_us INTEGER, value REAL)",
    };
    return statements;
}

QVariantList toColumns(const Attempt& a)
{
    return {column(a.sent),
            column(a.latency),
            column(a.queued),
            column(a.callTime),
            column(a.hint),
            column(a.wait),
            quotaColumn(a.quotaLimit),
            quotaColumn(a.quotaRemaining),
            column(a.call),
            column(a.number),
            column(a.attemptsLeft),
            a.status == 0 ? QVariant() : column(a.status),
            column(nameOf(a.outcome)),
            column(nameOf(a.reason)),
            column(nameOf(a.fault)),
            column(nameOf(a.delivery)),
            column(nameOf(a.cause)),
            column(nameOf(a.protocol))};
}

Attempt attemptFrom(const QSqlQuery& row)
{
    Cursor in(row);
    return {Instant{in.duration()},
            in.duration(),
            in.duration(),
            in.duration(),
            in.maybeDuration(),
            in.maybeDuration(),
            in.quota(),
            in.quota(),
            in.count<std::uint32_t>(),
            in.count<std::uint16_t>(),
            in.count<std::uint16_t>(),
            in.count<std::uint16_t>(),
            in.name<Outcome>(),
            in.name<Reason>(),
            in.name<Fault>(),
            in.name<Delivery>(),
            in.name<Cause>(),
            in.name<Protocol>()};
}

QVariantList toColumns(const AttemptDetail& d)
{
    return {column(d.method),
            column(d.url),
            column(formatHeaders(d.requestHeaders)),
            column(formatHeaders(d.responseHeaders)),
            QByteArray::fromStdString(d.body),
            column(d.bodySize),
            column(fmt::format("{}", fmt::join(d.notes, "\n")))};
}

AttemptDetail detailFrom(const QSqlQuery& row)
{
    Cursor in(row);
    AttemptDetail detail{in.text(),
                         in.text(),
                         in.headers(),
                         in.headers(),
                         in.next().toByteArray().toStdString(),
                         in.count<std::uint64_t>()};
    for (const auto& note : in.next().toString().split('\n', Qt::SkipEmptyParts))
        detail.notes.push_back(note.toStdString());
    return detail;
}

QVariantList toColumns(const RunEvent& e)
{
    return {column(nameOf(e.kind)), column(e.at), column(e.label), column(e.length), e.value};
}

RunEvent eventFrom(const QSqlQuery& row)
{
    Cursor in(row);
    return {in.name<RunEvent::Kind>(), Instant{in.duration()}, in.text(), in.duration(),
            in.next().toDouble()};
}

QVariantList toColumns(const Progress& p, Instant now)
{
    return {column(now),         column(p.planned),
            column(p.started),   column(p.succeeded),
            column(p.failed),    p.asked,
            column(p.lastStart), p.cutShort ? column(nameOf(*p.cutShort)) : QVariant()};
}

RunBatch stateFrom(const QSqlQuery& row)
{
    Cursor in(row);
    RunBatch state{.now = Instant{in.duration()}};
    state.progress = {in.count<std::uint64_t>(), in.count<std::uint64_t>(),
                      in.count<std::uint64_t>(), in.count<std::uint64_t>(),
                      in.next().toDouble(),      Instant{in.duration()}};
    if (const auto reason = in.text(); !reason.empty())
        state.progress.cutShort = parseName<Reason>(reason);
    return state;
}

} // namespace ratescope
