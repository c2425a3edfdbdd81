#pragma once

#include "core/probe/ProbeFindings.h"
#include "core/probe/search/Inquiry.h"

namespace ratescope {

/// Finds one limit after another, each while keeping under the rest, until a hold under them all
/// meets no refusal.
class LimitSearch {
public:
    LimitSearch(const Random& random, const ProbeFindings& known, Duration horizon);

    /// Brings the findings up to date with the trace. The plan is empty when the search has ended.
    Round nextRound(Trace trace, const Conditions& conditions, ProbeFindings& findings);

private:
    /// A limit that is known or suspected.
    struct Entry {
        /// Unset for one that was known beforehand.
        std::optional<Inquiry> inquiry;
        /// Set once it has passed its tests.
        std::optional<ProbedLimit> found;
        /// Unset until there is a model to keep under.
        std::optional<SureRoom> room;
        int strainedRounds = 0;
    };

    Round plan(Trace trace, const Conditions& conditions, ProbeFindings& findings);
    /// Nothing if the inquiry has ended, and something else comes next.
    std::optional<Round> inquire(std::size_t index, Trace trace, const Conditions& conditions,
                                 ProbeFindings& findings);
    void reviewHold(Trace trace, ProbeFindings& findings);
    Round hold(Trace trace, Conditions conditions, ProbeFindings& findings);
    bool narrowSuspected(std::size_t next, Trace trace);
    void inheritRefusals(Trace trace);
    Instant endOfEarlierUse(Trace trace) const;
    void reopenContradicted(std::optional<std::size_t> settled, Trace trace);
    bool dropDisproved(SureRoom measured);
    bool explainsWhatWasSetAside(Trace trace) const;
    /// Its refusals begin at this place in the trace, at the earliest.
    void suspectAnother(std::size_t from = 0);
    std::vector<SureRoom> sureRoomsBut(std::optional<std::size_t> index) const;

    Random random_;
    Duration horizon_;
    std::vector<Entry> entries_;
    int suspected_ = 0;
    int narrowings_ = 0;
    int crowdedHolds_ = 0;
    bool hasSwapped_ = false;
    Diagnosis lastSettled_;
    /// The refusals among this many first observations may have been fitted by no limit.
    std::size_t setAside_ = 0;
    /// Where in the trace the hold under way began.
    std::optional<std::size_t> holdFrom_;
    std::optional<ProbeEnding> gaveUp_;
    PaceSearch paceSearch_;
};

} // namespace ratescope
