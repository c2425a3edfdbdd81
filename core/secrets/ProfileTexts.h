#pragma once

#include "core/profile/Profile.h"
#include "core/redaction/Credentials.h"

// The one walk over everything in a profile that can hold a secret.

namespace ratescope {

/// Which editor a text belongs to.
enum class TextOwner : std::uint8_t { Url, Table, Body, Auth, Variable, Title };

struct TextPlace {
    TextOwner owner = TextOwner::Table;
    /// What marks call it.
    std::string name;
    Syntax syntax = Syntax::Plain;
    /// Set where nothing but a credential can stand: what to call its variable.
    std::string_view credential;
    /// As in CredentialSearch.
    std::string label;
    std::map<std::size_t, std::string> labelsWithin;
};

/// Whether it is sent or not.
void forEachText(Profile& profile,
                 const std::function<void(std::string& text, const TextPlace&)>& visit);
void forEachText(const Profile& profile,
                 const std::function<void(const std::string& text, const TextPlace&)>& visit);

Inspection inspect(std::string_view text, const TextPlace& place, const SecretMarks& marks,
                   const KnownSecrets* known = nullptr);

} // namespace ratescope
