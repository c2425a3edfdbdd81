#pragma once

#include <QJsonObject>
#include <QProcess>

namespace ratescope::test {

struct ProgramResult {
    int exitCode = -1;
    QString out;
    QString err;

    QJsonObject json() const;
};

/// Runs a program to its end, for at most two minutes, while this thread's event loop goes on.
ProgramResult runProgram(const QString& program, const QStringList& arguments,
                         const QByteArray& input = {}, const QString& folder = {});
ProgramResult runRateScope(const QStringList& arguments, const QByteArray& input = {},
                           const QString& folder = {});

QByteArray contentsOf(const QString& path);
/// Makes the folder if need be, and returns the path.
QString putFile(const QString& path, const QByteArray& contents);
QList<QJsonObject> jsonLinesOf(const QString& path);

/// Sets an environment variable for its own lifetime.
class ScopedVariable {
public:
    ScopedVariable(const char* name, const QByteArray& value) : name_(name), old_(qgetenv(name))
    {
        qputenv(name, value);
    }
    ~ScopedVariable() { old_.isNull() ? qunsetenv(name_) : qputenv(name_, old_); }

private:
    const char* name_;
    QByteArray old_;
};

} // namespace ratescope::test
