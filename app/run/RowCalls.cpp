#include "app/run/RowCalls.h"

#include "app/net/Url.h"
#include "core/request/References.h"
#include "core/secrets/ProfileTexts.h"
#include "core/secrets/Selection.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

constexpr auto hostIsNotForRows = "a row cannot choose the scheme, host or port; write them in the "
                                  "URL, and keep only what follows them in the rows";

std::string originOfRequest(const WireRequest& request)
{
    return originOf(QUrl(QString::fromStdString(request.url)));
}

VariableNames columnsAmong(VariableNames names, const VariableNames& columns)
{
    std::erase_if(names, [&](const std::string& name) { return !columns.contains(name); });
    return names;
}

std::map<std::string, VariableNames> fieldsByVariable(const Profile& profile)
{
    std::map<std::string, VariableNames> fields;
    forEachText(profile, [&](const std::string& text, const TextPlace& place) {
        const auto references = referencesIn(text);
        if (references.empty())
            return;
        const auto values = inspect(text, place, profile.secrets).values;
        for (const auto& reference : references) {
            const auto next = std::ranges::partition_point(
                values, [&](const auto& value) { return value.span.start <= reference.start; });
            const bool isNamed =
                next != values.begin() && std::prev(next)->span.end >= reference.end;
            fields[std::string(reference.name)].insert(isNamed ? std::prev(next)->name
                                                               : place.name);
        }
    });
    return fields;
}

} // namespace

RowCalls::RowCalls(Profile profile, const Resolution& variables, const QDir& base,
                   RequestFactory requests, std::string only, const WorkWatcher& watcher)
    : profile_(std::move(profile)), folder_(base.absolutePath()), only_(std::move(only)),
      requests_(std::move(requests)), secretNames_(secretVariables(profile_)),
      fields_(fieldsByVariable(profile_))
{
    RowFile file(profile_, base, nullptr, only_);
    if (file.columns().empty())
        throw InputError(printable(profile_.traffic.rows),
                         "fills no variable, so every row would send the same. Put a column's "
                         "name in the request within two pairs of braces, as in {{id}}");
    const auto carries = carriesAuth(profile_, variables);
    for (const auto index : requestsInJob(profile_.requests)) {
        const auto& request = profile_.requests[index];
        auto used = variablesIn(request);
        if (carries[index])
            used.merge(variablesIn(profile_.auth));
        shapes_.emplace(index, Shape{RowSlots(request, file.columns()),
                                     columnsAmong(std::move(used), variables.columns),
                                     originOfRequest(requests_.build(index, 1))});
    }
    demands_ = std::make_unique<RowDemands>(profile_, file.columns(), variables.values,
                                            file.decimalMark());
    count_ = file.forEach(watcher, [this](const DataRow& row, std::uint32_t call) {
        auto made = callOf(row, call);
        if (call == 1)
            first_ = std::move(made.row);
    });
    fingerprint_ = file.fingerprint();
}

std::unique_ptr<RowFile> RowCalls::reopen() const
{
    return std::make_unique<RowFile>(profile_, QDir(folder_), &fingerprint_, only_);
}

RowCall RowCalls::callOf(DataRow row, std::uint32_t call) const
{
    auto demand = std::make_shared<const Demand>(demands_->of(row, call));
    const auto& shape = shapes_.at(demand->request);
    for (const auto& column : shape.columns) {
        if (!row.values.contains(column))
            throw missingValueError(column);
    }
    auto request = std::make_shared<const WireRequest>(
        requests_.build(demand->request, call, shape.slots.valuesOf(row)));
    if (originOfRequest(*request) != shape.origin)
        throw InputError(hostIsNotForRows);
    return {call, std::move(demand), std::move(request), std::move(row)};
}

std::string RowCalls::describe(const RowCall& call) const
{
    return fmt::format("Row {} of {}, on line {}", call.number, fileNameOf(profile_.traffic.rows),
                       call.row.line);
}

std::shared_ptr<const Redactor> RowCalls::redactorFor(const DataRow& row,
                                                      std::shared_ptr<const Redactor> common) const
{
    std::shared_ptr<Redactor> own;
    const auto add = [&](std::string_view name, std::string_view secret) {
        if (!own)
            own = std::make_shared<Redactor>(*common);
        own->add(name, secret);
    };
    for (const auto& [name, value] : row.values) {
        if (secretNames_.contains(name)) {
            add(name, value);
            continue;
        }
        const auto& marks = profile_.secrets;
        const auto fields = fields_.find(name);
        if (fields == fields_.end() || inspect(value, {marks, name}).credentials.empty())
            continue;
        // The column's name may clear a value, and so may its place: a UUID in a path is no key.
        for (const auto& field : fields->second) {
            const auto text = field == pathMark ? "/" + value : value;
            for (const auto& credential : inspect(text, {marks, field}).credentials)
                add(name, credential.span.of(text));
        }
    }
    return own ? own : common;
}

void checkColumnsChooseNoHost(const Profile& profile, const Resolution& variables)
{
    if (variables.columns.empty())
        return;
    auto fixed = variablesIn(profile.connection.proxy);
    if (profile.auth.kind == AuthKind::OAuth2)
        fixed.merge(variablesIn(profile.auth));
    if (const auto columns = columnsAmong(std::move(fixed), variables.columns); !columns.empty())
        throw InputError(referenceTo(*columns.begin()),
                         "is a column of the rows, but the proxy and the OAuth 2 "
                         "token are the same for the whole run");

    for (const auto index : requestsInJob(profile.requests)) {
        const auto& request = profile.requests[index];
        // Columns are empty here. That no row adds to the host is checked for each.
        const auto url = substituted(trimmed(request.url), Syntax::Url, [&](std::string_view name) {
            return isGenerated(name) ? "0" : variables.values.find(name)->second;
        });
        const auto columns = columnsAmong(variablesIn(request.url), variables.columns);
        if (!columns.empty() && !isDemoTarget(url) &&
            QUrl(QString::fromStdString(url)).host().isEmpty())
            throw InputError(profile.traffic.rows, hostIsNotForRows);
    }
}

} // namespace ratescope
