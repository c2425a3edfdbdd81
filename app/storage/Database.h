#pragma once

#include "app/storage/Files.h"
#include "app/storage/Table.h"

#include <QStringList>

#include <map>
#include <span>

namespace ratescope {

/// One SQLite file. Use an instance from one thread only. Throws SystemError or FileInUse.
class Database {
public:
    explicit Database(const QString& path);

    void run(const QString& statement) const;
    /// The first column of the first row, or zero.
    std::int64_t number(const QString& statement) const;
    /// All or nothing, and on one state of the file.
    void transact(const std::function<void()>& work);

    template <class Row>
    void create(const Table<Row>& table)
    {
        QStringList columns{"id INTEGER PRIMARY KEY"};
        for (const auto& column : table.columns)
            columns.push_back(QString("%1 %2").arg(column.name, column.type));
        run(QString("CREATE TABLE %1 (%2)").arg(table.name, columns.join(", ")));
    }

    /// A null id takes the next one.
    template <class Row>
    void put(const Table<Row>& table, const QVariant& id, const Row& row)
    {
        QVariantList values{id};
        values.reserve(1 + std::ssize(table.columns));
        for (const auto& column : table.columns)
            values.push_back(column.store(row));
        insert(table.name, values);
    }

    /// Hands over the rows that the clause `which` picks, from a file of that version of the
    /// format. Returns the id of the last, or zero.
    template <class Row, class Take>
    std::int64_t forEach(const Table<Row>& table, int version, const QString& which,
                         const Take& take) const
    {
        std::vector<const Column<Row>*> columns;
        QStringList names{"id"};
        for (const auto& column : table.columns) {
            if (column.since <= version) {
                columns.push_back(&column);
                names.push_back(column.name);
            }
        }
        std::int64_t id = 0;
        scan(names, QString("%1 %2").arg(table.name, which), [&](Cells cells) {
            id = Cell(cells.front()).integer();
            Row row{};
            std::size_t index = 0;
            try {
                for (const auto* column : columns)
                    column->load(row, Cell(cells[++index]));
            } catch (const InputError& error) {
                throw InputError(QString("%1 in row %2 of %3")
                                     .arg(columns[index - 1]->name, QString::number(id), table.name)
                                     .toStdString(),
                                 error.what());
            }
            take(row);
        });
        return id;
    }

    /// The first of those rows.
    template <class Row>
    std::optional<Row> first(const Table<Row>& table, int version, const QString& which = {}) const
    {
        std::optional<Row> found;
        forEach(table, version, which + " LIMIT 1", [&](Row& row) { found = std::move(row); });
        return found;
    }

private:
    using Cells = std::span<sqlite3_value*>;
    using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

    /// Throws unless `result` is one of success.
    int check(int result) const;
    Statement prepare(const QString& statement) const;
    void scan(const QStringList& columns, const QString& from,
              const std::function<void(Cells)>& take) const;
    void insert(std::string_view table, const QVariantList& values);

    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_{nullptr, sqlite3_close};
    std::map<std::string_view, Statement> inserts_;
};

} // namespace ratescope
