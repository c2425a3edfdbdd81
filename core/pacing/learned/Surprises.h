#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

namespace ratescope::learned {

/// Tells a limit that is still being learned from one that has changed, and both from one that no
/// belief will ever fit. Requests go by their numbers.
class Surprises {
public:
    /// So many have come of late that the limit must be shared, or of a kind that has no model.
    bool areTooMany() const { return count_ >= tooMany; }

    bool areRecent() const { return count_ >= 1; }

    /// `likelihood` is what the beliefs gave to its fate. `capacity` is the limit's, in calls.
    void handleRequest(bool refused, double likelihood, double capacity)
    {
        if (likelihood < surprising && sinceSurprise_ >= leastBetween) {
            ++count_;
            sinceSurprise_ = 0;
        }
        // The first of a run of refusals counts in part, as far as it was thought unlikely.
        if (refused && !lastRefused_)
            count_ += std::max(0.5 - likelihood, 0.0);
        count_ = std::max(count_ - 1 / std::max(forgivenAfter, 2 * capacity), 0.0);
        lastRefused_ = refused;
        sinceSurprise_ += refused ? 0 : 1;
        sinceChange_ += refused ? 0 : 1;
    }

    /// A fit of the requests before `number` has ended. It is `strained` if it has to suppose a
    /// change.
    void handleFit(std::uint64_t number, bool strained)
    {
        if (strained && !changedAt_) {
            changedAt_ = number;
            sinceChange_ = 0;
        } else if (!strained) {
            changedAt_.reset();
            // All was explained in the end, and not by leaving anything out.
            count_ = hasChanged_ ? std::max(count_ - forgivenByFit, 0.0)
                                 : std::min(count_, leftWhenExplained);
        }
    }

    /// Learning begins anew from this request.
    void startAfresh(std::uint64_t number)
    {
        changedAt_ = number;
        sinceChange_ = enoughToFit;
        count_ = 0;
    }

    /// Where the limit changed, once enough has come since to go by that alone. Until then a
    /// further limit may yet turn out to be the cause.
    std::optional<std::uint64_t> takeChange()
    {
        if (!changedAt_ || sinceChange_ < enoughToFit)
            return std::nullopt;
        hasChanged_ = true;
        return std::exchange(changedAt_, std::nullopt);
    }

private:
    static constexpr double surprising = 0.02;
    static constexpr double tooMany = 2.5;
    static constexpr double leftWhenExplained = 0.5;
    static constexpr double forgivenByFit = 0.3;
    /// One is forgiven after so many requests, or two windows' worth if that is more.
    static constexpr double forgivenAfter = 60;
    // In successes.
    static constexpr std::uint64_t leastBetween = 3;
    static constexpr std::uint64_t enoughToFit = 6;

    double count_ = 0;
    std::optional<std::uint64_t> changedAt_;
    std::uint64_t sinceSurprise_ = leastBetween;
    std::uint64_t sinceChange_ = 0;
    bool lastRefused_ = false;
    bool hasChanged_ = false;
};

} // namespace ratescope::learned
