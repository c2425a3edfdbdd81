#include "core/export/report/RunDigest.h"

#include "core/results/Marks.h"

namespace ratescope {
namespace {

/// About three million attempts.
constexpr std::size_t mostBytesHeld = 256 << 20;

} // namespace

RunDigest::RunDigest(const RunSource& run)
{
    run.read([&](const RunBatch& batch) {
        for (const auto& attempt : batch.attempts) {
            lastCall = std::max(lastCall, attempt.call);
            longestWait = std::max(longestWait, waitToShow(attempt));
        }
        for (const auto& event : batch.events) {
            if (event.as<RunEvent::Level>())
                room.add(event);
            else
                events.push_back(event);
        }
        summary.add(batch);
    });
}

RunSource readOnce(RunSource run)
{
    const auto held = std::make_shared<std::vector<RunBatch>>();
    run.read = [read = std::move(run.read), held](const BatchSink& take) {
        if (!held->empty()) {
            std::ranges::for_each(*held, std::cref(take));
            return;
        }
        std::vector<RunBatch> batches;
        std::size_t bytes = 0;
        read([&](const RunBatch& batch) {
            take(batch);
            bytes += bytesOf(batch);
            if (bytes <= mostBytesHeld)
                batches.push_back(batch);
            else
                batches.clear();
        });
        *held = std::move(batches);
    };
    return run;
}

} // namespace ratescope
