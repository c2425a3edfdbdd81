#pragma once

#include "ui/editors/ProfileDocument.h"
#include "ui/editors/Sections.h"

class QLabel;

namespace ratescope {

/// A card for each limit of the profile, where limits are typed, edited, removed and adopted.
class LimitCards final : public ScrollingPanel {
public:
    explicit LimitCards(ProfileDocument& document);

private:
    using KnownLimits = std::vector<KnownLimit>;

    /// All that the cards are made from.
    struct Contents {
        KnownLimits own;
        /// Advertised, and not among `own`.
        KnownLimits offered;
        /// For each of `own`, why it does not fit the job, if it does not.
        QStringList misfits;

        bool operator==(const Contents&) const = default;
    };

    Contents contents() const;
    void refresh();
    QWidget* makeCard(std::size_t index);
    QWidget* makeOffer();
    void attempt(const std::function<void()>& edit);
    /// Puts `limits` in the place of `count` cards from `index` on. Throws InputError.
    void replace(std::size_t index, std::size_t count, const KnownLimits& limits);

    ProfileDocument& document_;
    Contents shown_;
    QLabel* note_;
    QWidget* takeOver_;
    QWidget* cards_;
    QWidget* typing_;
    QWidget* override_;
};

} // namespace ratescope
