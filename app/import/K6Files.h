#pragma once

#include "core/import/K6Results.h"

#include <QStringList>

namespace ratescope {

/// Reads k6's JSON output from one or several machines as one run. "-" is standard input. Throws an
/// InputError that names the file and the line.
ImportedRun readK6Files(const QStringList& paths);

} // namespace ratescope
