#pragma once

#include "app/secrets/Surroundings.h"

namespace ratescope {

/// What of the user's own a profile would send, and where to. A profile can come from anyone, so
/// this has to be shown and agreed to before the first request.
class Disclosure {
public:
    Disclosure(const Profile& profile, const Resolution& resolution, const QString& profilePath);

    /// Never for traffic that stays on this machine.
    bool needsConsent() const;
    /// Remembers, for this user, that these things may go to these places.
    void recordConsent() const;
    /// The same for the profile's keychain entry alone, when the user has just typed into it.
    void recordConsentToKeychain() const;

    /// "API_TOKEN from the environment"
    const std::vector<std::string>& items() const { return items_; }
    /// "https://api.example.com:443"
    const std::set<std::string>& destinations() const { return destinations_; }

private:
    QString settingsKey(const std::string& identity) const;

    std::string keychainIdentity_;
    std::vector<std::string> items_;
    /// What consent is filed under, one for each item.
    std::vector<std::string> identities_;
    std::set<std::string> destinations_;
    bool leavesMachine_ = false;
};

} // namespace ratescope
