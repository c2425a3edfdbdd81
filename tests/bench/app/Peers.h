#pragma once

#include "tests/support/world/Program.h"

#include <QDir>
#include <QStandardPaths>

namespace ratescope::test {

inline bool hasK6()
{
    return !QStandardPaths::findExecutable("k6").isEmpty();
}

/// The command that runs k6 on one scenario of GET requests, with its usage report off.
inline QStringList k6Command(const QString& url, const QString& scenario)
{
    const auto script = QString("import http from 'k6/http';\n"
                                "export const options = {discardResponseBodies: true, "
                                "insecureSkipTLSVerify: true, scenarios: {s: {%1}}};\n"
                                "export default function () { http.get('%2'); }\n")
                            .arg(scenario, url);
    return {"k6",
            "run",
            "--quiet",
            "--no-usage-report",
            "--address",
            "",
            putFile(QDir::home().filePath("k6.js"), script.toUtf8())};
}

} // namespace ratescope::test
