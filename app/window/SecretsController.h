#pragma once

#include "core/secrets/Resolution.h"
#include "ui/window/MainWindow.h"

namespace ratescope {

class Disclosure;

/// Keeps credentials out of the open profile, and finds its variables' values when it is run.
class SecretsController final : public QObject {
public:
    SecretsController(MainWindow& window, ProfileDocument& document);

    /// From --var. They belong to the profile that is open now.
    void setGiven(Variables given);
    /// Secrets that came with the open profile, as from an import.
    void adopt(const Secrets& secrets);

    /// Turns the credentials written in the open profile into variables.
    void protect();
    /// Files the open profile's secrets under its path, bringing along those of `formerPath`.
    void keep(const QString& formerPath);
    /// Files secrets that the user has just supplied for the profile saved at `path`.
    void keepFor(const QString& path, const Profile& profile, const Secrets& secrets);
    /// What is filed under the path `from`.
    void fetch(const QString& from, const std::function<void(const Secrets&)>& then);
    /// After a profile's file was duplicated, renamed or deleted.
    void handleCopy(const QString& from, const QString& to);
    void handleRename(const QString& from, const QString& to);
    void handleDeletion(const QString& path);
    void waitForKeychain();

    /// Asks for the values of the open profile's secrets.
    void enterSecrets();
    /// The values that were given or typed.
    VariableSources atHand() const { return {.given = given_, .typed = typed_}; }
    /// Asks for what is missing and for consent, then calls back unless the user declined.
    void resolve(Subject subject, const std::function<void(const Resolution&)>& then);

private:
    void changeLock(const QString& name, bool locked);
    void resolveWith(Subject subject, const Secrets& stored,
                     const std::function<void(const Resolution&)>& then);
    bool askForConsent(const Disclosure& disclosure);
    bool prompt(const VariableNames& names, const Resolution& resolution);

    MainWindow& window_;
    ProfileDocument& document_;
    Variables given_;
    Secrets typed_;
    /// Stands in for the keychain where there is none, by profile path.
    std::map<QString, Secrets> inMemory_;
    int pendingWrites_ = 0;
    /// Counts loaded profiles, so that a slow keychain's answer cannot reach the next one.
    int generation_ = 0;
};

} // namespace ratescope
