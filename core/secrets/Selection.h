#pragma once

#include "core/secrets/Resolution.h"

// What is true of each of a job's requests once its variables have values. Where `variables`
// lacks one, the profile's own value stands in, and two unknown hosts are taken to differ.

namespace ratescope {

/// For each request, whether it is sent with the profile's auth.
std::vector<bool> carriesAuth(const Profile& profile, const Resolution& variables = {});

/// Says which of the job's requests go without it only because of their origin. Empty if none do.
std::string noteOnAuth(const Profile& profile, const Resolution& variables);

/// The profile with that request alone, and only the auth and limits that are that request's.
Profile withOnlyRequest(Profile profile, std::size_t index, const Resolution& variables = {});

/// The profile with one bare request to the job's origin, and nothing of its own to send there: no
/// path, header, body, rows or credential. Throws an InputError if the job has several origins.
Profile withOriginOnly(Profile profile, const Resolution& variables = {});

/// A profile for each of the job's requests, with its auth, and with all of the limits.
std::vector<Profile> eachRequestAlone(Profile profile);

/// Puts the numbers into the job's costs, but for those that a row gives. Throws an InputError
/// that names the cost and the cause.
void fillCosts(Profile& profile, const Resolution& variables);

} // namespace ratescope
