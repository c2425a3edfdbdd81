#pragma once

#include "core/probe/plan/Trial.h"

namespace ratescope {

/// The search for one limit, from its first refusal to the tests of its last model.
class Inquiry {
public:
    /// The refusals among the first `notOurs` observations may be any limit's.
    explicit Inquiry(const Random& random, std::size_t notOurs = 0)
        : random_(random), notOurs_(notOurs)
    {
    }

    enum class State : std::uint8_t {
        Searching,
        Testing,
        /// One rule has passed its tests.
        Settled,
        NothingFits,
        /// No further request would tell the surviving limiters apart.
        NothingToLearn,
        /// Nothing refuses beyond what the other limits explain.
        NothingThere,
    };

    struct Move {
        State state = State::Searching;
        /// Its plan is empty once the inquiry has ended.
        Round round;
        Diagnosis diagnosis;
    };

    /// `others` are the API's other limits, under which it keeps.
    Move nextMove(Trace trace, std::span<const SureRoom> others, Conditions conditions);

    /// The trace with only those refusals that this limit has to explain.
    std::vector<Observation> evidenceIn(Trace trace, std::span<const SureRoom> others) const;

    /// Another limit is looked at first, and this one then has a new allowance of plans.
    void giveWay();
    /// From this request on, no refusal is left to a limit that was met before this one.
    void answerFrom(std::size_t request) { notOurs_ = std::min(notOurs_, request); }
    /// The same, for one that had not been suspected. This one must then show that it refuses at
    /// all while the others have room.
    void standBack();
    /// Sets aside all so far, and begins again after a rest.
    void beginAgain(Trace trace);
    bool hasBegunAgain() const { return setAside_ > 0; }
    /// How often the only explanation left was overthrown.
    int upsets() const { return upsets_; }

private:
    enum class Proof : std::uint8_t { NotWanted, Wanted, Sought };

    /// What must stay the same for tests to add up.
    struct Kind {
        Algorithm algorithm{};
        Assumption assumption{};
        bool stepped = false;
        bool restarts = false;

        bool operator==(const Kind&) const = default;
    };

    /// The only explanation left.
    struct Favourite {
        Kind kind;
        int trials = 0;
        int passed = 0;
        bool wasRested = false;
    };

    /// What was believed before a trial whose outcome is not yet in.
    struct Prediction {
        Kind kind;
        bool afterRest = false;
        LimiterSpec estimate;
        /// Set if they were narrow enough for anything within them to count as foreseen.
        std::optional<std::pair<Range, Range>> capacityAndRate;
        /// Where in the evidence the trial begins.
        std::size_t from = 0;

        bool cameTrue(const Candidate& lone, double blur) const;
    };

    static Kind kindOf(const Candidate& candidate, const Diagnosis& diagnosis);
    std::optional<Move> openingMove(Trace trace, Trace evidence, std::span<const SureRoom> others,
                                    const Conditions& conditions);
    Diagnosis diagnosisOf(Trace evidence, std::span<const SureRoom> others,
                          std::size_t detail) const;
    Move moveFor(Trace evidence, const Diagnosis& diagnosis, const Conditions& conditions);
    Move narrow(Trace evidence, const Diagnosis& diagnosis, const Conditions& conditions);
    Move conclude(Trace evidence, const Diagnosis& diagnosis, const Conditions& conditions);
    ProbePlan trial(const Diagnosis& diagnosis, const Conditions& conditions, TrialStart start);
    ProbePlan freshStart(const Diagnosis& diagnosis, const Conditions& conditions);
    TrialStart startOfTrial(Trace evidence, const Diagnosis& diagnosis, Instant now) const;
    void noteProgress(Trace evidence, const Diagnosis& diagnosis);

    Random random_;
    std::size_t notOurs_;
    /// How many of the trace's first observations are left out.
    std::size_t setAside_ = 0;
    int upsets_ = 0;
    /// The other limits showed before this one.
    bool isLater_ = true;
    /// Near the end, it is left open whether this limit counts what the others refuse.
    bool isStrict_ = false;
    Proof proof_ = Proof::NotWanted;
    /// Of the evidence before the last plan.
    std::size_t sizeBefore_ = 0;
    Range knownStep_ = Range::nothing();
    /// When the last plan had a poll that was sure to be accepted.
    Instant recoveryDue_ = never;

    /// Plans in a row that narrowed nothing, and those spent on details once the numbers were in.
    int idlePlans_ = 0;
    int detailPlans_ = 0;
    double leastDoubt_ = unbounded;
    Assumption assumption_{};
    std::optional<Favourite> favourite_;
    std::optional<Prediction> prediction_;
};

} // namespace ratescope
