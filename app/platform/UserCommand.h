#pragma once

#include "app/platform/ProcessTree.h"

namespace ratescope {

/// A program that the user wants run against a local address. Its words come from the keyboard
/// and never from a file, and no shell reads them. Whatever it starts ends with it.
class UserCommand final : public ProcessTree {
public:
    struct Setup {
        /// The program and its arguments, in which {url} stands for the address.
        QStringList words;
        // As in Launch.
        QString folder;
        bool readsOurInput = false;
        std::function<void(const QByteArray&)> onOutput;
    };

    /// Throws an InputError if there is no such program.
    static void check(const Setup& setup);

    /// Starts it, with `url` also in RATESCOPE_URL. Throws as check() and ProcessTree do.
    UserCommand(const Setup& setup, const std::string& url,
                const std::function<void(int exitCode)>& onEnd);
};

} // namespace ratescope
