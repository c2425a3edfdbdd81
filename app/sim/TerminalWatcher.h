#pragma once

#include <QElapsedTimer>
#include <QObject>

#include <string>

namespace ratescope {

/// Shows progress on a terminal, and turns Ctrl-C into a request to stop.
class TerminalWatcher {
public:
    explicit TerminalWatcher(bool quiet);
    ~TerminalWatcher() { clear(); }
    TerminalWatcher(const TerminalWatcher&) = delete;
    TerminalWatcher& operator=(const TerminalWatcher&) = delete;

    /// What stands before the share that is done.
    void setCaption(std::string caption) { caption_ = std::move(caption); }
    /// As a WorkWatcher.
    bool operator()(double done);
    bool interrupted() const { return interrupted_; }
    void clear();

private:
    QObject context_;
    QElapsedTimer sinceLook_;
    std::string caption_ = "Simulating";
    bool quiet_;
    bool shown_ = false;
    bool interrupted_ = false;
};

} // namespace ratescope
