#include "app/storage/RecordingTables.h"

#include "core/export/AttemptJson.h"
#include "core/http/HttpDate.h"
#include "core/profile/file/ProfileFormat.h"

#include <QStringList>

#include <fmt/format.h>

namespace ratescope {
namespace {

using AsText = Stored<std::string>;

struct AsDate : AsText {
    static QVariant store(WallTime time) { return AsText::store(formatIsoDate(time)); }
    static WallTime load(Cell value)
    {
        return readIsoDate(AsText::load(value)).value_or(WallTime());
    }
};

/// SQLite's integers are signed, and a seed uses all 64 bits.
struct AsDigits : AsText {
    static QVariant store(std::uint64_t number) { return QString::number(number); }
    static std::uint64_t load(Cell value) { return value.text().toULongLong(); }
};

struct AsProfile : AsText {
    static QVariant store(const Profile& profile) { return AsText::store(formatProfile(profile)); }
    static Profile load(Cell value) { return parseProfile(AsText::load(value)); }
};

/// Null where the server gave none.
struct AsQuota : Stored<double> {
    static QVariant store(float count) { return count < 0 ? QVariant() : QVariant(double{count}); }
    static float load(Cell value)
    {
        return value.isNull() ? -1 : static_cast<float>(std::clamp(value.real(), 0.0, 1e18));
    }
};

/// Null where none came.
struct AsStatus : Stored<std::uint16_t> {
    static QVariant store(std::uint16_t status) { return status == 0 ? QVariant() : int{status}; }
};

/// Null where there is none.
struct AsName : AsText {
    static QVariant store(const std::string& name)
    {
        return name.empty() ? QVariant() : AsText::store(name);
    }
};

/// A JSON object, which SQLite can take apart; null where there are none.
struct AsCosts : AsText {
    static QVariant store(const Amounts& costs)
    {
        return costs.empty() ? QVariant() : AsText::store(formatJson(costsJson(costs)));
    }
    static Amounts load(Cell value)
    {
        Amounts costs;
        if (value.isNull())
            return costs;
        const auto json = parseJson(AsText::load(value));
        if (!json.is_object() || !std::ranges::all_of(json, &Json::is_number))
            throw InputError("is not an object of numbers");
        for (const auto& [unit, amount] : json.items())
            costs.push_back({unit, amount.get<double>()});
        return costs;
    }
};

struct AsBytes {
    static constexpr const char* type = "BLOB";
    static QVariant store(const std::string& bytes) { return QByteArray::fromStdString(bytes); }
    static std::string load(Cell value) { return std::string(value.bytes()); }
};

struct AsLines : AsText {
    static QVariant store(const std::vector<std::string>& lines)
    {
        return AsText::store(fmt::format("{}", fmt::join(lines, "\n")));
    }
    static std::vector<std::string> load(Cell value)
    {
        std::vector<std::string> lines;
        for (const auto& line : value.text().split('\n', Qt::SkipEmptyParts))
            lines.push_back(line.toStdString());
        return lines;
    }
};

struct AsHeaders : AsText {
    static QVariant store(const Headers& headers) { return AsText::store(formatHeaders(headers)); }
    static Headers load(Cell value)
    {
        Headers headers;
        for (const auto& line : value.text().split('\n', Qt::SkipEmptyParts))
            headers.push_back(
                {line.section(": ", 0, 0).toStdString(), line.section(": ", 1).toStdString()});
        return headers;
    }
};

} // namespace

const Table<RunInfo>& runTable()
{
    using Is = Column<RunInfo>;
    static const Table<RunInfo> table{"run",
                                      {
                                          Is::of<&RunInfo::kind>("kind"),
                                          Is::of<&RunInfo::started, AsDate>("started"),
                                          Is::of<&RunInfo::seed, AsDigits>("seed"),
                                          Is::of<&RunInfo::profile, AsProfile>("profile"),
                                      }};
    return table;
}

const Table<ProgressRow>& progressTable()
{
    using Is = Column<ProgressRow>;
    static const Table<ProgressRow> table{"progress",
                                          {
                                              Is::of<&ProgressRow::now>("elapsed_us"),
                                              Is::of<&ProgressRow::planned>("planned"),
                                              Is::of<&ProgressRow::started>("started"),
                                              Is::of<&ProgressRow::succeeded>("succeeded"),
                                              Is::of<&ProgressRow::failed>("failed"),
                                              Is::of<&ProgressRow::asked>("asked"),
                                              Is::of<&ProgressRow::lastStart>("last_start_us"),
                                              Is::of<&ProgressRow::cutShort>("cut_short"),
                                          }};
    return table;
}

const Table<AttemptRow>& attemptsTable()
{
    using Is = Column<AttemptRow>;
    static const Table<AttemptRow> table{
        "attempts",
        {
            Is::of<&Attempt::sent>("sent_us"),
            Is::of<&Attempt::latency>("latency_us"),
            Is::of<&Attempt::queued>("queued_us"),
            Is::of<&Attempt::callTime>("call_time_us"),
            Is::of<&Attempt::hint>("hint_us"),
            Is::of<&Attempt::wait>("wait_us"),
            Is::of<&Attempt::quotaLimit, AsQuota>("quota_limit"),
            Is::of<&Attempt::quotaRemaining, AsQuota>("quota_remaining"),
            Is::of<&Attempt::call>("call"),
            Is::of<&Attempt::number>("attempt"),
            Is::of<&Attempt::attemptsLeft>("attempts_left"),
            Is::of<&Attempt::status, AsStatus>("status"),
            Is::of<&Attempt::outcome>("outcome"),
            Is::of<&Attempt::reason>("reason"),
            Is::of<&Attempt::fault>("fault"),
            Is::of<&Attempt::delivery>("delivery"),
            Is::of<&Attempt::cause>("cause"),
            Is::of<&Attempt::protocol>("protocol"),
            Is::of<&AttemptRow::requestName, AsName>("request", 2),
            Is::of<&AttemptRow::limitName, AsName>("refused_by", 2),
            Is::of<&AttemptRow::amounts, AsCosts>("costs", 2),
        }};
    return table;
}

const Table<AttemptDetail>& detailsTable()
{
    using Is = Column<AttemptDetail>;
    static const Table<AttemptDetail> table{
        "details",
        {
            Is::of<&AttemptDetail::method>("method"),
            Is::of<&AttemptDetail::url>("url"),
            Is::of<&AttemptDetail::requestHeaders, AsHeaders>("request_headers"),
            Is::of<&AttemptDetail::responseHeaders, AsHeaders>("response_headers"),
            Is::of<&AttemptDetail::body, AsBytes>("body"),
            Is::of<&AttemptDetail::bodySize>("body_size"),
            Is::of<&AttemptDetail::notes, AsLines>("notes"),
        }};
    return table;
}

const Table<EventRow>& eventsTable()
{
    using Is = Column<EventRow>;
    static const Table<EventRow> table{"events",
                                       {
                                           Is::of<&EventRow::kind>("kind"),
                                           Is::of<&EventRow::at>("at_us"),
                                           Is::of<&EventRow::label>("label"),
                                           Is::of<&EventRow::length>("length_us"),
                                           Is::of<&EventRow::value>("value"),
                                           Is::of<&EventRow::type>("type", 2),
                                           Is::of<&EventRow::subject>("subject", 2),
                                           Is::of<&EventRow::call>("call", 2),
                                       }};
    return table;
}

} // namespace ratescope
