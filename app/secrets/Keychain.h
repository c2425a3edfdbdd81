#pragma once

#include "core/secrets/Protection.h"

#include <chrono>

class QObject;
class QString;

// Each profile has one entry in the system's keychain, filed under its path. Both calls return at
// once, and call back on `context`'s thread unless it is gone by then.

namespace ratescope {

/// How long a command waits: enough to unlock a keychain, after which a script with nobody at the
/// screen goes on without it.
inline constexpr std::chrono::seconds keychainPatience{60};

/// Gives nothing if there is no keychain to ask.
void readSecrets(const QString& profilePath, QObject* context,
                 const std::function<void(std::optional<Secrets>)>& done);

/// Adds to the secrets already there.
void storeSecrets(const QString& profilePath, const Secrets& secrets, QObject* context,
                  const std::function<void(bool stored)>& done);

} // namespace ratescope
