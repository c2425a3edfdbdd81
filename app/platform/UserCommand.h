#pragma once

#include <QProcess>

#include <functional>

namespace ratescope {

/// A program that the user wants run against a local address. Its words come from the keyboard
/// and never from a file, and no shell reads them. Whatever it starts ends with it.
class UserCommand final {
public:
    struct Setup {
        /// The program and its arguments, in which {url} stands for the address.
        QStringList words;
        /// Empty for the working folder.
        QString folder;
        /// Otherwise it has no input.
        bool readsOurInput = false;
        /// Takes all that it prints. With none, that goes to our stderr.
        std::function<void(const QByteArray&)> onOutput;
    };

    /// Throws an InputError if there is no such program.
    static void check(const Setup& setup);

    /// Starts it, with `url` also in RATESCOPE_URL. `onEnd` is called once, from the event loop,
    /// when none of its processes is left; one that a signal ended has the code 128 + that.
    /// Throws InputError if it cannot be started.
    UserCommand(const Setup& setup, const std::string& url,
                const std::function<void(int exitCode)>& onEnd);
    /// Ends it if need be, and waits for that. `onEnd` is not called.
    ~UserCommand();

    bool isRunning() const { return process_.state() != QProcess::NotRunning; }
    /// Asks all its processes to end, and kills those that have not after two seconds.
    void end() { process_.terminate(); }

private:
    QProcess process_;
};

} // namespace ratescope
