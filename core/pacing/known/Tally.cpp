#include "core/pacing/known/Tally.h"

#include "core/algorithms/Description.h"
#include "core/algorithms/LimiterModel.h"
#include "core/pacing/known/BucketTally.h"
#include "core/pacing/known/WindowTally.h"

#include <map>

namespace ratescope {
namespace {

class PlacesTally final : public Tally {
public:
    explicit PlacesTally(const LimiterSpec& rule) : free_(rule.capacity) {}

    Instant opensFor(double amount) const override
    {
        return taken_.empty() || amount <= free_ + amountError ? longAgo : never;
    }
    double room() const override { return free_; }

    void book(const Booking& booking) override { free_ -= taken_[booking.id] = booking.amount; }
    void settle(const Booking& booking) override
    {
        free_ += taken_.at(booking.id);
        taken_.erase(booking.id);
    }
    /// Nothing would tell when the others' requests have ended.
    void handleOtherUse(const Booking& /*booking*/) override {}

private:
    double free_;
    std::map<std::uint64_t, double> taken_;
};

} // namespace

TallyKind tallyKindOf(const LimiterSpec& rule)
{
    const auto& description = descriptionOf(rule.algorithm);
    if (description.refill != Refill::ByWindow)
        return description.refill == Refill::AtRate ? TallyKind::Bucket : TallyKind::Places;
    if (description.remembersEach())
        return TallyKind::SlidingWindow;
    return description.resetsAtOnce() ? TallyKind::FixedWindow : TallyKind::FadingWindow;
}

std::unique_ptr<Tally> makeTally(const LimiterSpec& rule)
{
    switch (tallyKindOf(rule)) {
    case TallyKind::Bucket: return std::make_unique<BucketTally>(rule);
    case TallyKind::Places: return std::make_unique<PlacesTally>(rule);
    default: return std::make_unique<WindowTally>(rule);
    }
}

} // namespace ratescope
