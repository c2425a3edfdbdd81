#pragma once

#include "core/secrets/Resolution.h"

// A found limit is true of one request to one origin. `variables` adds the values that come from
// outside the profile; without them, an origin that depends on one is taken to be unchanged.

namespace ratescope {

/// Of the job's requests together: with one, what a probe would measure.
Provenance provenanceOf(const Profile& profile, const Resolution& variables = {});
/// An origin that may be a secret is kept as a fingerprint after "#".
bool isSameTarget(const Provenance& a, const Provenance& b);

/// Whether the results of one may go by the other's name: they share that name and their requests.
bool areOneSubject(const Profile& a, const Profile& b);
/// "GET https://api.example.com/items", with no secret, and short enough for a line.
std::string describeTarget(const Profile& profile);

/// With all but the typed limits said to cover only the request of that name, or all with no name.
FoundLimit scopedTo(FoundLimit found, const std::string& request);

/// The profile's known limits that hold for its job. Those measured on one of several requests
/// cover only that one, and typed ones hold for any request to their origin.
FoundLimit ownFoundLimit(const Profile& profile);

/// Decides that once, for a copy of the profile that goes on without its variables.
void settleFoundLimit(Profile& profile, const Resolution& variables);

} // namespace ratescope
