#pragma once

#include "core/pacing/CostEstimates.h"
#include "core/pacing/QuotaForecast.h"
#include "core/pacing/Series.h"

#include <boost/container/small_vector.hpp>

#include <limits>
#include <map>
#include <set>

namespace ratescope {

/// Spends what the quota headers say remains, then waits for their reset. Each quota holds only
/// the requests whose responses carry it, by what they cost in its unit. With no such headers it
/// holds nothing back after the first reply.
class HeaderPacer final : public Gate {
public:
    /// One quota.
    struct Account {
        std::string name;
        std::string unit;
        QuotaLedger ledger;
        QuotaForecast forecast;
        /// The requests that it covers.
        std::set<std::uint16_t> covered;
        double leastAmount = std::numeric_limits<double>::infinity();
    };

    explicit HeaderPacer(GateLog& log) : log_(log) {}

    Instant opensAt() const override;
    Instant opensFor(const Demand& demand) const override;
    /// The same without waiting for a request's first reply.
    Instant whenQuotasAllow(const Demand& demand) const;

    /// In the order in which they were first seen.
    const std::vector<Account>& accounts() const { return accounts_; }
    /// What the call is expected to take of the quota. Nothing if that does not cover it.
    std::optional<double> amountFor(const Account& account, const Demand& demand) const;
    Instant whenHolds(const Account& account, double amount) const;

    void handleEdit(Instant now, const Policy& policy) override;
    void handleSend(Instant now, const Send& send) override;
    void handleReply(const Send& send, const Reply& reply, Decision& decision) override;

private:
    struct Flight {
        Demand demand;
        /// What it has been booked with in each account that covers it.
        boost::container::small_vector<std::pair<std::size_t, double>, 2> booked;
    };

    void book(Flight& flight, std::size_t account);
    void learnCover(const Demand& demand, const Reply& reply, Outcome outcome);

    GateLog& log_;
    std::vector<Account> accounts_;
    CostEstimates costs_;
    /// By slot.
    std::map<std::uint32_t, Flight> flights_;
    /// Whether each request sent so far has had a reply. Until then one goes ahead alone.
    std::map<std::uint16_t, bool> answered_;
    Duration ceiling_{};
    Instant lastReply_;
    Instant shownUntil_;
};

} // namespace ratescope
