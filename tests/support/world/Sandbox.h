#pragma once

#include <QTemporaryDir>

namespace ratescope::test {

/// Keeps this process, and those it starts, away from the user's settings, keychain, proxy and
/// screen. Make it before the QApplication.
class Sandbox {
public:
    Sandbox();

private:
    QTemporaryDir home_;
};

} // namespace ratescope::test
