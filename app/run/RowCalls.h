#pragma once

#include "app/run/RequestFactory.h"
#include "app/storage/RowFile.h"
#include "core/profile/RowDemands.h"
#include "core/redaction/Redactor.h"
#include "core/rows/RowSlots.h"
#include "core/secrets/Resolution.h"

namespace ratescope {

/// The call that one row makes.
struct RowCall {
    std::uint32_t number = 0;
    std::shared_ptr<const Demand> demand;
    std::shared_ptr<const WireRequest> request;
    DataRow row;
};

/// Turns rows into calls. It exists only for a file whose rows have all made good ones.
class RowCalls {
public:
    /// Reads the rows that will be sent and keeps none. Throws an InputError that names the first
    /// bad one, or if `watcher` stops it. `only` is as for RowFile.
    RowCalls(Profile profile, const Resolution& variables, const QDir& base,
             RequestFactory requests, std::string only, const WorkWatcher& watcher);

    std::uint32_t count() const { return count_; }
    const DataRow& firstRow() const { return first_; }
    /// For the pass that sends. Throws InputError.
    std::unique_ptr<RowFile> reopen() const;
    /// Throws InputError.
    RowCall callOf(DataRow row, std::uint32_t call) const;

    /// "Row 17 of users.csv, on line 19"
    std::string describe(const RowCall& call) const;
    /// One that also knows the row's secrets.
    std::shared_ptr<const Redactor> redactorFor(const DataRow& row,
                                                std::shared_ptr<const Redactor> common) const;

private:
    /// What is known of a request before any row.
    struct Shape {
        RowSlots slots;
        VariableNames columns;
        std::string origin;
    };

    Profile profile_;
    QString folder_;
    std::string only_;
    RequestFactory requests_;
    VariableNames secretNames_;
    /// For each variable, the names of the fields that it stands in.
    std::map<std::string, VariableNames> fields_;
    std::map<std::size_t, Shape> shapes_;
    std::unique_ptr<const RowDemands> demands_;
    DataRow first_;
    Fingerprint fingerprint_;
    std::uint32_t count_ = 0;
};

/// Throws InputError if a column would say where requests or credentials go. The user agrees to
/// hosts before the rows are read.
void checkColumnsChooseNoHost(const Profile& profile, const Resolution& variables);

} // namespace ratescope
