#pragma once

#include "core/audit/Audit.h"
#include "core/results/CheckResults.h"

#include <QString>

// A finished audit, for people, for scripts, for CI servers and as a profile.

namespace ratescope {

std::string auditText(const Audit& audit);
std::string auditJson(const Audit& audit, Duration elapsed);
/// That every case was seen, and one for each fault that does harm.
std::vector<CheckResult> auditChecks(const Audit& audit);

/// A profile that is there already keeps all but its policy. Throws InputError or SystemError.
void saveAuditedPolicy(const Policy& policy, const QString& path);

} // namespace ratescope
