#pragma once

#include <QStringList>

#include <functional>
#include <memory>

namespace ratescope {

/// A running program and all that it starts. On Linux none of them outlives the program, this
/// object, the thread that made it, or RateScope. Elsewhere only the program itself is ended.
class ProcessTree {
public:
    struct Launch {
        /// The first is the program's whole path.
        QStringList words;
        /// "NAME=value"
        QStringList environment;
        /// Empty for the working folder.
        QString folder;
        /// Otherwise it has no input.
        bool readsOurInput = false;
        /// Takes all that it prints. With none, that goes to our stderr.
        std::function<void(const QByteArray&)> onOutput;
        /// Called once, from the event loop, when no process is left. As in a shell, the code is
        /// 126 if it could not be run, and 128 + the signal that ended it.
        std::function<void(int exitCode)> onEnd;
    };

    /// Throws std::system_error.
    explicit ProcessTree(const Launch& launch);
    /// Ends it if need be, and waits for that. `onEnd` is not called.
    ~ProcessTree();

    bool isRunning() const;
    /// Asks all its processes to end, and kills those that have not after two seconds.
    void end();

private:
    struct Native;
    std::unique_ptr<Native> native_;
};

} // namespace ratescope
