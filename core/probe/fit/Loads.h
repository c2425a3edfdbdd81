#pragma once

#include "core/probe/fit/Region.h"

namespace ratescope {

/// Whether a request came just before or just after a window's end can decide where all later
/// windows lie. Bounds that cover both would say nothing, so each way is tried in turn.
class Forks {
public:
    explicit Forks(unsigned ways = 0) : ways_(ways) {}

    /// Whether to take the later way. Nothing once too many have been met to try them all.
    std::optional<bool> next()
    {
        return met_ < 4 ? std::optional((ways_ >> met_++) % 2 == 1) : std::nullopt;
    }
    unsigned combinations() const { return 1U << met_; }

private:
    unsigned ways_;
    unsigned met_ = 0;
};

// Each class bounds the load that a region's limiters could have had at a check: least() just
// after a floor's request, most() just before a ceiling's. The load is unbounded where earlier
// use can explain the check.

class BucketLoad {
public:
    BucketLoad(const Region& region, const Family& family, const Evidence& evidence);

    double least(const RoomCheck& check) const;
    double most(const RoomCheck& check) const;

private:
    const Ledger& ledger_;
    Range rate_;
    /// The level after each request, had all come as early or as late as they could.
    std::vector<double> lowLevels_;
    std::vector<double> highLevels_;

    double startingTokens_ = unbounded;
};

class LogLoad {
public:
    LogLoad(const Region& region, const Family& family, const Evidence& evidence);

    double least(const RoomCheck& check) const;
    double most(const RoomCheck& check) const;

private:
    const Ledger& ledger_;
    Range window_;
    double excusedUntil_;
};

/// Windows that follow each other without a gap. Number 0 starts at `origin`.
struct WindowGrid {
    Range origin;
    Range window;
    /// No request that matters came before this.
    double dawn = -unbounded;

    /// In windows from the origin.
    Range position(double time) const;
    Range start(double number) const;
};

class ClockWindowLoad {
public:
    ClockWindowLoad(const Region& region, const Family& family, const Evidence& evidence);

    bool possible() const { return possible_; }
    double least(const RoomCheck& check) const;
    double most(const RoomCheck& check) const;

private:
    const Ledger& ledger_;
    WindowGrid grid_;
    double excusedUntil_;
    bool possible_;
};

/// Fixed windows, each opened by the first request after the last one's end.
class OpenedWindowLoad {
public:
    OpenedWindowLoad(const Region& region, const Family& family, const Evidence& evidence,
                     Forks& forks);

    bool possible() const { return possible_; }
    double least(const RoomCheck& check) const;
    double most(const RoomCheck& check) const;

private:
    struct Opening {
        Range previousEnd;
        Range start;
    };

    const Ledger& ledger_;
    Range window_;
    std::vector<Opening> openings_;
    double excusedUntil_;
    bool possible_ = true;
};

class CounterLoad {
public:
    CounterLoad(const Region& region, const Family& family, const Evidence& evidence, Forks& forks);

    double least(const RoomCheck& check) const;
    double most(const RoomCheck& check) const;

    /// The part of the region's earlier use that the checks allow. Trying each amount would make
    /// the search far longer.
    Range narrowSpent(int allowance);

private:
    /// A load, as it depends on the earlier use.
    struct Line {
        double own;
        double share;

        double at(double spent) const { return own + share * spent; }
    };

    struct Stretch {
        double from;
        WindowGrid grid;
    };

    Line lowLine(const RoomCheck& check) const;
    Line highLine(const RoomCheck& check) const;
    void followRestarts(Forks& forks);
    const WindowGrid& gridAt(const RoomCheck& check) const;

    const Ledger& ledger_;
    Range spent_;
    std::vector<Stretch> stretches_;
};

double fewestStartingTokens(const Ledger& ledger, double rate);

/// Until when earlier use can explain a lack of room: it ends all at once, so no later than the
/// first renewal.
double excusedUntil(const Region& region, const Family& family, const Evidence& evidence);

/// At most one boundary falls within a window's length, so one side of it got half the requests.
double leastInAnyWindow(const Ledger& ledger, const RoomCheck& check, double window);

} // namespace ratescope
