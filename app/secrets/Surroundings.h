#pragma once

#include "core/secrets/Resolution.h"

#include <QDir>

namespace ratescope {

/// Where a profile's relative paths start, and its .env file lies.
QDir folderOf(const QString& profilePath);

/// The process's environment, and the .env file in `base` if there is one. Throws InputError.
VariableSources ambientSources(const QDir& base);

} // namespace ratescope
