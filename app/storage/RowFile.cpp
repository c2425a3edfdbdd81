#include "app/storage/RowFile.h"

#include "app/storage/Files.h"
#include "core/base/Text.h"
#include "core/profile/RowDemands.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// Read in well under a millisecond, so the sending thread can afford it.
constexpr qint64 rowBlockSize = qint64{64} * 1024;
constexpr std::uint32_t rowsBetweenReports = 1024;

} // namespace

RowFile::RowFile(const Profile& profile, const QDir& base, const Fingerprint* expected,
                 std::string only)
    : name_(printable(profile.traffic.rows)), only_(std::move(only)),
      most_(profile.traffic.firstRows.value_or(std::numeric_limits<std::uint32_t>::max())),
      file_(base.absoluteFilePath(QString::fromStdString(profile.traffic.rows))),
      expected_(expected), reader_(inField(name_, [&] { return open(profile); }))
{
}

RowReader RowFile::open(const Profile& profile)
{
    if (name_ == "-" || isPipeOrDevice(file_.fileName()))
        throw InputError("rows are read twice, to check and then to send, so save them to a file");
    if (!file_.open(QIODevice::ReadOnly))
        throw InputError("cannot be read: " + file_.errorString().toStdString());

    auto variables = variablesForRows(profile);
    if (!only_.empty())
        variables.emplace(requestColumn);
    return {[this] { return readBlock(); }, std::move(variables)};
}

std::string_view RowFile::readBlock()
{
    const auto wanted =
        expected_ ? std::min(rowBlockSize, expected_->size - seen_.size) : rowBlockSize;
    if (wanted == 0)
        return {};
    block_ = file_.read(wanted);
    if (file_.error() == QFile::ReadError)
        throw InputError("cannot be read: " + file_.errorString().toStdString());
    const std::string_view bytes(block_.constData(), static_cast<std::size_t>(block_.size()));
    const auto hash = std::hash<std::string_view>()(bytes);
    const auto index = seen_.hashes.size();
    if (expected_ && (index >= expected_->hashes.size() || expected_->hashes[index] != hash))
        throw InputError("has changed since its rows were checked");
    seen_.hashes.push_back(hash);
    seen_.size += block_.size();
    return bytes;
}

std::optional<DataRow> RowFile::next()
{
    while (auto row = inField(name_, [&] { return reader_.next(); })) {
        const auto named = only_.empty() ? row->values.end() : row->values.find(requestColumn);
        if (named == row->values.end() || keyword(named->second) == only_)
            return row;
    }
    return std::nullopt;
}

std::uint32_t RowFile::forEach(const WorkWatcher& watcher,
                               const std::function<void(const DataRow&, std::uint32_t)>& visit)
{
    const auto size = static_cast<double>(std::max<qint64>(file_.size(), 1));
    std::uint32_t count = 0;
    while (count < most_) {
        const auto row = next();
        if (!row)
            break;
        try {
            visit(*row, ++count);
        } catch (const InputError& error) {
            throw InputError(name_, errorOnLine(row->line, error.what()).what());
        }
        if (count % rowsBetweenReports == 0 && watcher &&
            !watcher(static_cast<double>(seen_.size) / size))
            throw InputError(name_, "the reading was stopped");
    }
    if (count == 0)
        throw InputError(name_, only_.empty() ? "has no rows" : "has no row for " + only_);
    return count;
}

VariableNames columnsOf(const Profile& profile, const QDir& base)
{
    if (profile.traffic.rows.empty())
        return {};
    auto columns = RowFile(profile, base).columns();
    auto wanted = variablesForRows(profile);
    if (profile.requests.size() > 1)
        wanted.erase(std::string(requestColumn));
    // Most likely the header is missing, and every call would be the same.
    if (columns.empty() && !wanted.empty())
        throw InputError(printable(profile.traffic.rows),
                         fmt::format("has no column for {{{{{}}}}}; name the columns in a header "
                                     "line, or in JSON Lines by their keys",
                                     fmt::join(wanted, "}} or {{")));
    return columns;
}

} // namespace ratescope
