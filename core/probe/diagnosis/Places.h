#pragma once

#include "core/probe/fit/Fit.h"

// Telling a limit on concurrency, whose requests hold places, from the rates that look like it.

namespace ratescope {

/// The least time for which a success kept the server busy.
Duration briefestWorkIn(Trace trace);
/// So long after they were sent, requests surely still hold their places.
Duration lateInWork(Trace trace);
/// And so long after, most have given them up.
Duration afterWork(Trace trace);

/// A quick bucket refuses a crowd too, but only places stay taken for as long as the work goes on.
/// This counts the refusals late in a crowd's work, less the requests that got in beyond it.
int proofOfPlaces(Trace evidence, std::size_t places);

/// Where a limit on concurrency is among the candidates, drops it or its rivals as mere mimics.
void dropMimics(std::vector<Candidate>& candidates, Trace trace);

} // namespace ratescope
