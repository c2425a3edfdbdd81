#pragma once

class QProcess;

namespace ratescope {

/// Sees to it that nothing which the program starts outlives it, or RateScope. Call it before
/// starting, on a thread that will outlive the program. QProcess::terminate() then ends them all.
///
/// `sendsOutputToStderr` is for a process whose channels are forwarded.
void keepWholeTree(QProcess& process, bool sendsOutputToStderr);

} // namespace ratescope
