#pragma once

#include "core/limits/Demand.h"

#include <map>

namespace ratescope {

/// What a call is likely to take of a unit: what it declares, and as much more as the responses to
/// its request have stated of late. Never less, as servers may charge what was asked for.
class CostEstimates {
public:
    /// An estimate rises at once and falls by this share of the difference, since one that is too
    /// low gets a refusal and one that is too high only a later start.
    static constexpr double fallShare = 0.01;
    /// Where costs vary, the next may pass the highest by this share of its distance from their
    /// mean.
    static constexpr double headroomShare = 0.5;
    /// Until so many costs have been stated, the next may well be twice the highest of them.
    static constexpr double fewCosts = 4;

    /// Whether the call declares its cost, or a response has stated one.
    bool knows(const Demand& demand, const std::string& unit) const;
    /// 1 if that is not known.
    double expected(const Demand& demand, const std::string& unit) const;
    /// What to set aside while it is in flight: more, until enough costs have been seen.
    double reserved(const Demand& demand, const std::string& unit) const;
    /// What it did take, given the costs that its response states.
    double taken(const Demand& demand, const std::string& unit, const Amounts& stated) const;

    void handleReply(const Demand& demand, const Amounts& stated);

private:
    /// Of stated costs over declared ones.
    struct Excess {
        double peak = 0;
        double mean = 0;
        double samples = 0;
    };

    const Excess* excessOf(const Demand& demand, const std::string& unit) const;

    std::map<std::pair<std::uint16_t, std::string>, Excess> excesses_;
};

} // namespace ratescope
