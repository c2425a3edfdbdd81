#pragma once

#include "core/probe/FoundLimit.h"
#include "core/probe/QuotaLog.h"

#include <map>

namespace ratescope {

/// Whether a probe with these budgets would wait for a quota that takes so long to come back.
bool isWorthWaitingFor(Duration refill, const ProbeSettings& settings);

/// Keeps a probe from spending too much of what an API counts. A cost may be spent up to its
/// budget, and a quota that is not worth waiting for down to half of what was left of it.
class CostBudget {
public:
    explicit CostBudget(const ProbeSettings& settings) : settings_(settings) {}

    void handleAnswer(const Attempt& attempt, const Demand& demand, const Signals& signals);

    /// As if each cost as much as the dearest so far.
    std::uint32_t callsLeft() const { return callsLeft_; }
    Amounts spent() const;
    /// Of the costs that have a budget.
    Amounts allowed() const;

private:
    struct Account {
        double spent = 0;
        double dearest = 0;
        double largestQuota = 0;
    };
    /// What is known of one request.
    struct Tab {
        QuotaLog quotas;
        /// What its replies or its profile say it costs. A quota knows better.
        std::map<std::string, Account> stated;
    };

    std::map<std::string, Account> accounts() const;
    double budgetFor(const std::string& unit, const Account& account) const;

    ProbeSettings settings_;
    std::map<std::uint16_t, Tab> tabs_;
    std::uint32_t callsLeft_ = mostProbeRequests;
};

} // namespace ratescope
