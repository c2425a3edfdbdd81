#include "app/storage/Database.h"

#include <QFileInfo>

namespace ratescope {
namespace {

/// How long another program's lock is waited for.
constexpr std::chrono::milliseconds patienceWithLocks = 5s;

/// Under this name SQLite carries a pointer to a RowTaker from a statement to takeRow().
constexpr const char* rowTakerType = "RowTaker";

struct RowTaker {
    const std::function<void(std::span<sqlite3_value*>)>& take;
    /// An exception must not pass through SQLite.
    std::exception_ptr failure;
};

/// The SQL function take_row(taker, column, …). It gets a whole row in one call, which takes a
/// third less time than asking a statement for each column.
void takeRow(sqlite3_context* context, int count, sqlite3_value** arguments)
{
    auto& taker = *static_cast<RowTaker*>(sqlite3_value_pointer(*arguments, rowTakerType));
    try {
        taker.take(std::span(arguments, static_cast<std::size_t>(count)).subspan(1));
    } catch (...) {
        taker.failure = std::current_exception();
        sqlite3_result_error_code(context, SQLITE_ABORT);
    }
}

int bindValue(sqlite3_stmt* statement, int place, const QVariant& value)
{
    if (!value.isValid())
        return sqlite3_bind_null(statement, place);
    if (value.typeId() == QMetaType::Double)
        return sqlite3_bind_double(statement, place, value.toDouble());
    const bool isText = value.typeId() == QMetaType::QString;
    if (!isText && value.typeId() != QMetaType::QByteArray)
        return sqlite3_bind_int64(statement, place, value.toLongLong());
    const auto bytes = value.toByteArray();
    const auto size = static_cast<sqlite3_uint64>(bytes.size());
    return isText
               ? sqlite3_bind_text64(statement, place, bytes.constData(), size, SQLITE_TRANSIENT,
                                     SQLITE_UTF8)
               : sqlite3_bind_blob64(statement, place, bytes.constData(), size, SQLITE_TRANSIENT);
}

} // namespace

Database::Database(const QString& path)
{
    sqlite3* opened = nullptr;
    // A file that cannot be opened fails its first statement.
    sqlite3_open_v2(qUtf8Printable(QFileInfo(path).absoluteFilePath()), &opened,
                    SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
    connection_.reset(opened);
    sqlite3_busy_timeout(opened, static_cast<int>(patienceWithLocks.count()));
    sqlite3_create_function(opened, "take_row", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, nullptr,
                            takeRow, nullptr, nullptr);
    // So that readers are locked out only while a transaction commits.
    sqlite3_exec(opened, "PRAGMA cache_spill = OFF", nullptr, nullptr, nullptr);
}

int Database::check(int result) const
{
    if (result == SQLITE_BUSY)
        throw FileInUse("another program keeps it locked");
    if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE)
        throw SystemError(sqlite3_errmsg(connection_.get()));
    return result;
}

Database::Statement Database::prepare(const QString& statement) const
{
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), qUtf8Printable(statement), -1, &prepared, nullptr));
    return {prepared, sqlite3_finalize};
}

void Database::run(const QString& statement) const
{
    check(sqlite3_step(prepare(statement).get()));
}

std::int64_t Database::number(const QString& statement) const
{
    const auto query = prepare(statement);
    return check(sqlite3_step(query.get())) == SQLITE_ROW ? sqlite3_column_int64(query.get(), 0)
                                                          : 0;
}

void Database::scan(const QStringList& columns, const QString& from,
                    const std::function<void(Cells)>& take) const
{
    RowTaker taker{take, nullptr};
    const auto query =
        prepare(QString("SELECT take_row(?, %1) FROM %2").arg(columns.join(','), from));
    check(sqlite3_bind_pointer(query.get(), 1, &taker, rowTakerType, nullptr));
    int result = SQLITE_ROW;
    while (result == SQLITE_ROW)
        result = sqlite3_step(query.get());
    if (taker.failure)
        std::rethrow_exception(taker.failure);
    // A damaged page is an error, not the end of the table.
    check(result);
}

void Database::transact(const std::function<void()>& work)
{
    try {
        run("BEGIN");
        work();
        run("COMMIT");
    } catch (...) {
        inserts_.clear();
        // It fails where SQLite has rolled back by itself.
        sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
}

void Database::insert(std::string_view table, const QVariantList& values)
{
    auto entry = inserts_.find(table);
    if (entry == inserts_.end()) {
        const auto text = QString("INSERT OR REPLACE INTO %1 VALUES (%2)")
                              .arg(QLatin1String(table.data(), std::ssize(table)),
                                   QStringList(values.size(), "?").join(','));
        entry = inserts_.emplace(table, prepare(text)).first;
    }
    auto* statement = entry->second.get();
    sqlite3_reset(statement);
    for (int place = 1; const auto& value : values)
        check(bindValue(statement, place++, value));
    check(sqlite3_step(statement));
}

} // namespace ratescope
