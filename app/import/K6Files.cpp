#include "app/import/K6Files.h"

#include "app/storage/RecordingFile.h"

#include <QFileInfo>
#include <QTextStream>

#include <fmt/format.h>

namespace ratescope {
namespace {

/// Line by line, since k6 writes about 3 kB for each request.
void readK6File(const QString& path, K6Results& results, Notes& notes)
{
    constexpr qint64 longestLine = 64 << 20;
    QFile file(path);
    if (!(path == "-" ? file.open(stdin, QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly)))
        throw InputError("cannot be read: " + file.errorString().toStdString());
    if (file.peek(2) == "\x1f\x8b")
        throw InputError("is compressed; unpack it with gunzip first");

    results.startFile();
    QTextStream stream(&file);
    QString line;
    for (std::uint64_t number = 1; stream.readLineInto(&line, longestLine); ++number) {
        try {
            results.addLine(line.toStdString());
        } catch (const InputError& error) {
            if (number == 1 || !stream.atEnd())
                throw InputError(fmt::format("line {}", number), error.what());
            // As when k6 is killed. The lines before it are still good.
            notes.push_back(QFileInfo(path).fileName().toStdString() +
                            ": its last line is cut off, and was left out.");
        }
    }
    if (file.error() != QFile::NoError)
        throw InputError("cannot be read: " + file.errorString().toStdString());
    results.endFile();
}

} // namespace

bool isK6Output(const QString& path)
{
    QFile file(path);
    const auto start = QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly)
                           ? file.readLine(4096)
                           : QByteArray();
    return start.contains("\"metric\":") &&
           (start.contains("\"Metric\"") || start.contains("\"Point\""));
}

Notes recordK6Files(const QStringList& paths, const QString& recording)
{
    if (QFileInfo::exists(recording))
        throw InputError(recording.toStdString(),
                         "exists already, and an import overwrites nothing");
    K6Results results;
    Notes notes;
    for (const auto& path : paths)
        inField(path.toStdString(), [&] { readK6File(path, results, notes); });
    auto run = std::move(results).merged();
    for (const auto& note : notes)
        run.info.profile.caption += " " + note;
    RecordingFile(recording, run.info).append({&run.whole, 1});
    notes.insert(notes.end(), run.notes.begin(), run.notes.end());
    return notes;
}

} // namespace ratescope
