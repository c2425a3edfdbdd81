#pragma once

#include "core/secrets/Resolution.h"

// Editing the limits that a profile knows. `variables` is as in Provenance.h.

namespace ratescope {

/// Those of `found` that hold for the profile's job, scoped to the requests that they cover.
std::vector<KnownLimit> limitsHeldBy(Profile profile, const FoundLimit& found,
                                     const Resolution& variables);

/// Makes these the limits of the job, in place of all that the profile knew. Throws InputError.
void setOwnLimits(Profile& profile, const std::vector<KnownLimit>& limits,
                  const Resolution& variables);

/// `own` with an advertised limit taken in, unless it is known already. A quota that two requests
/// advertise alike is taken to be shared, which is the cautious reading.
std::vector<KnownLimit> withAdopted(std::vector<KnownLimit> own, KnownLimit advertised);

/// Gives each request that an adopted limit covers the cost that a response stated, unless it has
/// one of its own.
void adoptCosts(Profile& profile, const Limit& adopted, const Amounts& stated);

/// The limits that were found for another request, as if they had been typed for this job.
std::vector<KnownLimit> takenOver(const Profile& profile);

/// Those that a person wrote as SPECs: exact, and untested whatever the text says.
/// Throws InputError.
std::vector<KnownLimit> typedLimits(std::string_view text);
/// The SPEC to offer for editing.
std::string textToEdit(Limit limit);

} // namespace ratescope
