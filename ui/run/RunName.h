#pragma once

#include "core/results/RunInfo.h"

#include <QDateTime>

namespace ratescope {

/// A run goes by the time at which it started, wherever it is named.
QDateTime startOf(const RunInfo& info);
/// "4 Jan 2027, 20:10:05"
QString describeStart(const RunInfo& info);
/// The profile's name, or else its target.
QString subjectOf(const RunInfo& info);

} // namespace ratescope
