#pragma once

#include "app/cli/ProfileOptions.h"
#include "core/base/Json.h"
#include "core/sim/Comparison.h"

#include <QElapsedTimer>

// What the commands that simulate share.

namespace ratescope {

/// run's options, with --limit, --latency and --clients.
class SimulationOptions : public ProfileOptions {
public:
    void addTo(CLI::App& command);
    /// With its credentials as {{variables}}. Throws InputError, also if no limit is known.
    Profile simulatedProfile() const;

private:
    CLI::App* command_ = nullptr;
};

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

/// A row for each standing, and under it the range over its runs.
std::string standingsTable(std::span<const Standing> standings);
/// Each measure as {mean, low, high}, or null.
Json scoreJson(const Score& score);

} // namespace ratescope
