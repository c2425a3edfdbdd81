#pragma once

#include <QString>

#include <sqlite3.h>

#include <cstdint>
#include <string_view>

namespace ratescope {

/// One value of the row that is being read, where SQLite keeps it. It ends with that row.
class Cell {
public:
    explicit Cell(sqlite3_value* value) : value_(value) {}

    bool isNull() const { return sqlite3_value_type(value_) == SQLITE_NULL; }
    /// Null reads as zero, or as empty.
    std::int64_t integer() const { return sqlite3_value_int64(value_); }
    double real() const { return sqlite3_value_double(value_); }
    std::string_view bytes() const
    {
        const auto* start = static_cast<const char*>(sqlite3_value_blob(value_));
        return {start, start ? static_cast<std::size_t>(sqlite3_value_bytes(value_)) : 0};
    }
    /// What is not UTF-8 becomes U+FFFD.
    QString text() const { return QString::fromUtf8(QByteArrayView(bytes())); }

private:
    sqlite3_value* value_;
};

} // namespace ratescope
