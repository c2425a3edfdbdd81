#pragma once

#include "core/secrets/Resolution.h"

// Of a profile, a watch takes the origin, the limits, the pacing, the checks and the connection.
// The requests, their credentials and the retries are the client's own.

namespace ratescope {

struct WatchChoices {
    /// The demo API answers in the target's place.
    bool standsIn = false;
    /// The demo API's limits and faults stand between the client and a real target.
    bool addsFaults = false;
    bool paces = false;

    bool operator==(const WatchChoices&) const = default;
};

/// How long a watch lasts unless its policy says otherwise.
inline constexpr Duration usualWatchTime = 24h;

/// The profile of a watch. `variables` are those from outside it, as far as they are known.
/// Throws an InputError if the job has several origins.
Profile watchedProfile(Profile profile, const Resolution& variables, const WatchChoices& choices);

/// `watched` with what can change while it is under way.
Profile withEdit(Profile watched, const Profile& edited, const WatchChoices& choices);

} // namespace ratescope
