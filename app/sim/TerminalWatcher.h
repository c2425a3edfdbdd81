#pragma once

#include <QElapsedTimer>
#include <QObject>

namespace ratescope {

/// Shows progress on a terminal, and turns Ctrl-C into a request to stop.
class TerminalWatcher {
public:
    explicit TerminalWatcher(bool quiet);
    ~TerminalWatcher() { clear(); }
    TerminalWatcher(const TerminalWatcher&) = delete;
    TerminalWatcher& operator=(const TerminalWatcher&) = delete;

    /// As a WorkWatcher.
    bool operator()(double done);
    bool interrupted() const { return interrupted_; }
    void clear();

private:
    QObject context_;
    QElapsedTimer sinceLook_;
    bool quiet_;
    bool shown_ = false;
    bool interrupted_ = false;
};

} // namespace ratescope
