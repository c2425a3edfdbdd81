#pragma once

#include "core/base/WorkWatcher.h"
#include "core/profile/Profile.h"
#include "core/rows/RowReader.h"

#include <QDir>
#include <QFile>

namespace ratescope {

/// Tells whether a later reading of a file meets the same bytes.
struct Fingerprint {
    qint64 size = 0;
    /// Of each block, so that a change is noticed before any row in it is used.
    std::vector<std::size_t> hashes;
};

/// One pass over a profile's rows. Its InputErrors name the file.
class RowFile {
public:
    /// `base` is the profile's folder. With `expected`, it gives no row that was not there when
    /// that was taken. With `only`, it passes over the rows that name any other request.
    RowFile(const Profile& profile, const QDir& base, const Fingerprint* expected = nullptr,
            std::string only = {});
    Q_DISABLE_COPY_MOVE(RowFile)
    ~RowFile() = default;

    const VariableNames& columns() const { return reader_.columns(); }
    DecimalMark decimalMark() const { return reader_.decimalMark(); }
    /// Of what has been read.
    const Fingerprint& fingerprint() const { return seen_; }

    std::optional<DataRow> next();
    /// Visits the rows that make calls, with the numbers of their calls, and returns how many,
    /// which is at least one. An InputError from `visit` gets the row's line. Throws one too if
    /// `watcher` stops it.
    std::uint32_t forEach(const WorkWatcher& watcher,
                          const std::function<void(const DataRow&, std::uint32_t call)>& visit);

private:
    RowReader open(const Profile& profile);
    std::string_view readBlock();

    std::string name_;
    std::string only_;
    std::uint32_t most_;
    QFile file_;
    const Fingerprint* expected_;
    Fingerprint seen_;
    QByteArray block_;
    RowReader reader_;
};

/// The variables that the profile's rows give; none if it has no rows. Throws InputError.
VariableNames columnsOf(const Profile& profile, const QDir& base);

} // namespace ratescope
