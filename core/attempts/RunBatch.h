#pragma once

#include "core/attempts/AttemptDetail.h"
#include "core/attempts/Client.h"
#include "core/attempts/RunNames.h"

namespace ratescope {

/// What a run has done since its last batch. Charts, recordings and the command line all live on
/// these, whether the run is live, simulated or read back from a file.
struct RunBatch {
    /// In the order they ended.
    std::vector<Attempt> attempts;
    /// For some or all of the attempts, by their place in this batch.
    std::vector<std::pair<std::size_t, SealedDetail>> details;
    std::vector<RunEvent> events;
    Progress progress;
    Instant now;
    /// For the attempts of this batch and all earlier ones. Null where they need none.
    std::shared_ptr<const RunNames> names;
    /// Attempts of this batch or an earlier one that were undecided, as they are now: with their
    /// reason and wait. By their place in the whole run, from 0.
    std::vector<std::pair<std::uint64_t, Attempt>> settled;
};

inline const RunNames& namesIn(const RunBatch& batch)
{
    static const RunNames none;
    return batch.names ? *batch.names : none;
}

/// Takes a run batch by batch, in order. A simulation, a store or a file waits for it, so a slow
/// sink holds its source back. A live run cannot wait, and its sinks must not.
using BatchSink = std::function<void(const RunBatch&)>;

/// Roughly the memory that it takes, by which a queue of batches is bounded.
inline std::size_t bytesOf(const RunBatch& batch)
{
    auto sum = sizeof(RunBatch) + (batch.attempts.size() + batch.settled.size()) * sizeof(Attempt) +
               batch.events.size() * sizeof(RunEvent);
    for (const auto& detail : batch.details)
        sum += detail.second.bytes();
    return sum;
}

} // namespace ratescope
