#pragma once

#include "app/storage/Cell.h"
#include "core/base/Names.h"
#include "core/base/Time.h"

#include <QVariant>

#include <limits>
#include <optional>
#include <vector>

// How a struct's members map to the columns of an SQLite table.

namespace ratescope {

/// How values of one type are stored. `load` throws an InputError for one that cannot be right.
template <class Value>
struct Stored;

template <std::unsigned_integral Count>
struct Stored<Count> {
    static constexpr const char* type = "INTEGER";
    static QVariant store(Count count) { return static_cast<qint64>(count); }
    static Count load(Cell value, std::uint64_t highest = std::numeric_limits<Count>::max())
    {
        const auto number = value.integer();
        if (number < 0 || static_cast<std::uint64_t>(number) > highest)
            throw InputError("is out of range");
        return static_cast<Count>(number);
    }
};

template <>
struct Stored<double> {
    static constexpr const char* type = "REAL";
    static QVariant store(double number) { return number; }
    static double load(Cell value) { return value.real(); }
};

template <>
struct Stored<Duration> {
    static constexpr const char* type = "INTEGER";
    static QVariant store(Duration duration) { return qint64{duration.count()}; }
    static Duration load(Cell value)
    {
        return Duration(Stored<std::uint64_t>::load(value, forever.count()));
    }
};

template <>
struct Stored<MaybeDuration> {
    static constexpr const char* type = "INTEGER";
    static QVariant store(MaybeDuration duration)
    {
        return duration ? Stored<Duration>::store(*duration) : QVariant();
    }
    static MaybeDuration load(Cell value)
    {
        return value.isNull() ? MaybeDuration() : Stored<Duration>::load(value);
    }
};

template <>
struct Stored<Instant> {
    static constexpr const char* type = "INTEGER";
    static QVariant store(Instant at) { return Stored<Duration>::store(at.time_since_epoch()); }
    static Instant load(Cell value) { return Instant{Stored<Duration>::load(value)}; }
};

template <>
struct Stored<std::string> {
    static constexpr const char* type = "TEXT";
    static QVariant store(std::string_view text)
    {
        return QString::fromUtf8(text.empty() ? "" : text.data(), std::ssize(text));
    }
    static std::string load(Cell value) { return value.text().toStdString(); }
};

template <class Enum>
requires std::is_enum_v<Enum>
struct Stored<Enum> {
    static constexpr const char* type = "TEXT";
    static QVariant store(Enum value) { return Stored<std::string>::store(nameOf(value)); }
    static Enum load(Cell value)
    {
        // Folding the spelling of each name would double the time to read a recording.
        static constexpr auto known = namesOf(Enum{});
        const auto text = value.bytes();
        const auto found = std::ranges::find(known, text);
        return found != known.end() ? static_cast<Enum>(found - known.begin())
                                    : parseName<Enum>(text);
    }
};

template <class Value>
struct Stored<std::optional<Value>> {
    static constexpr const char* type = Stored<Value>::type;
    static QVariant store(const std::optional<Value>& value)
    {
        return value ? Stored<Value>::store(*value) : QVariant();
    }
    static std::optional<Value> load(Cell value)
    {
        return value.isNull() ? std::nullopt : std::optional(Stored<Value>::load(value));
    }
};

template <class Row>
struct Column {
    /// `As` is for a member that is not stored as its type usually is.
    template <auto Member, class As = Stored<std::remove_cvref_t<decltype(Row().*Member)>>>
    static Column of(const char* name, int since = 1)
    {
        return {name, As::type, since, [](const Row& row) { return As::store(row.*Member); },
                [](Row& row, Cell value) { row.*Member = As::load(value); }};
    }

    const char* name;
    const char* type;
    /// The version of the format that brought it. Rows of older files keep the member's default.
    int since;
    QVariant (*store)(const Row&);
    void (*load)(Row&, Cell);
};

/// Each table also has the key `id`.
template <class Row>
struct Table {
    const char* name;
    std::vector<Column<Row>> columns;
};

} // namespace ratescope
