#include "tests/support/world/Program.h"

#include <QDir>
#include <QJsonDocument>
#include <QTest>

namespace ratescope::test {

QJsonObject ProgramResult::json() const
{
    return QJsonDocument::fromJson(out.toUtf8()).object();
}

ProgramResult runProgram(const QString& program, const QStringList& arguments,
                         const QByteArray& input, const QString& folder)
{
    QProcess process;
    process.setWorkingDirectory(folder);
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    if (!QTest::qWaitFor([&] { return process.state() == QProcess::NotRunning; }, 120'000) ||
        process.error() != QProcess::UnknownError)
        return {.err = program + " did not run to its end: " + process.errorString() + "\n" +
                       process.readAllStandardError()};
    return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
}

ProgramResult runRateScope(const QStringList& arguments, const QByteArray& input,
                           const QString& folder)
{
    return runProgram(PROGRAM, arguments, input, folder);
}

QByteArray contentsOf(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString putFile(const QString& path, const QByteArray& contents)
{
    QDir().mkpath(QFileInfo(path).path());
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(contents) != contents.size())
        qFatal("cannot write %s", qPrintable(path));
    return path;
}

QList<QJsonObject> jsonLinesOf(const QString& path)
{
    QList<QJsonObject> objects;
    for (const auto& line : contentsOf(path).split('\n')) {
        if (!line.isEmpty())
            objects.push_back(QJsonDocument::fromJson(line).object());
    }
    return objects;
}

} // namespace ratescope::test
