#include "app/window/RecordingLoader.h"

#include "app/storage/RecordingFile.h"

namespace ratescope {
namespace {

/// Read in under a tenth of a second, and taken in by the window within one frame.
constexpr std::size_t rowsPerPart = 25'000;

} // namespace

RecordingLoader::RecordingLoader(MainWindow& window, RunModel& run) : window_(window), run_(run)
{
    connect(&work_, &FileWork::brokenOff, this, &RecordingLoader::cancel);
    connect(&run_, &RunModel::replaced, this, [this] {
        if (partial_ && partial_ != run_.wholeRun().get())
            stopReading();
    });
}

RecordingLoader::~RecordingLoader()
{
    stopReading();
}

void RecordingLoader::load(const QString& path)
{
    cancel();
    work_.start(
        "Opening the recording", [this, path, reading = reading_](const FileWork::Report& report) {
            const RecordingFile file(path);
            const auto store = std::make_shared<RunStore>(file.info());
            const auto total = static_cast<double>(std::max<std::uint64_t>(file.attemptCount(), 1));
            double attemptsRead = 0;
            Part part;
            std::size_t rowsInPart = 0;
            file.read([&](const RunBatch& batch) {
                if (rowsInPart >= rowsPerPart) {
                    rowsInPart = 0;
                    parts_.post([this, reading, store, full = std::exchange(part, {})] {
                        if (reading == reading_)
                            show(store, full, RunState::Loading);
                    });
                }
                part.push_back(batch);
                rowsInPart += batch.attempts.size() + batch.events.size();
                attemptsRead += static_cast<double>(batch.attempts.size());
                report(attemptsRead / total);
            });
            return [this, path, store, last = std::move(part)] {
                show(store, last, RunState::Finished);
                partial_ = nullptr;
                Q_EMIT loaded(path);
            };
        });
}

void RecordingLoader::cancel()
{
    stopReading();
    run_.giveUpLoading();
}

void RecordingLoader::stopReading()
{
    work_.cancel();
    ++reading_;
    partial_ = nullptr;
}

void RecordingLoader::show(const std::shared_ptr<RunStore>& store, const Part& part, RunState state)
{
    if (std::exchange(partial_, store.get())) {
        run_.add(part);
        return run_.setState(state);
    }
    for (const auto& batch : part)
        store->add(batch);
    run_.show(store, state);
    window_.showPage(PageId::Run);
}

} // namespace ratescope
