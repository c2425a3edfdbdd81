#include "app/import/K6Files.h"

#include <QFile>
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
            notes.push_back(path.toStdString() + ": its last line is cut off, and was left out.");
        }
    }
    results.endFile();
}

} // namespace

ImportedRun readK6Files(const QStringList& paths)
{
    K6Results results;
    Notes notes;
    for (const auto& path : paths)
        inField(path.toStdString(), [&] { readK6File(path, results, notes); });
    auto run = std::move(results).merged();
    run.notes.insert(run.notes.end(), notes.begin(), notes.end());
    return run;
}

} // namespace ratescope
