#pragma once

#include "core/import/K6Results.h"

#include <QStringList>

namespace ratescope {

/// Going by its first line.
bool isK6Output(const QString& path);

/// Merges k6's JSON output from one or several machines into a new recording, and returns what the
/// user should know about it. "-" is standard input. Throws an InputError that names the file and
/// the line, or SystemError.
Notes recordK6Files(const QStringList& paths, const QString& recording);

} // namespace ratescope
