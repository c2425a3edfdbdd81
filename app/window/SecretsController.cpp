#include "app/window/SecretsController.h"

#include "app/secrets/Keychain.h"
#include "app/secrets/Supply.h"
#include "app/secrets/Surroundings.h"
#include "app/storage/RowFile.h"
#include "core/secrets/Locks.h"
#include "ui/theme/PlainText.h"
#include "ui/window/Banner.h"
#include "ui/window/Dialogs.h"

#include <QCoreApplication>
#include <QDeadlineTimer>

#include <fmt/format.h>

namespace ratescope {
namespace {

Secrets overlaid(Secrets stronger, const Secrets& weaker)
{
    stronger.insert(weaker.begin(), weaker.end());
    return stronger;
}

std::string placesOf(const Disclosure& disclosure)
{
    return disclosure.destinations().empty()
               ? "the request's host"
               : fmt::format("{}", fmt::join(disclosure.destinations(), " and "));
}

} // namespace

SecretsController::SecretsController(MainWindow& window, ProfileDocument& document)
    : window_(window), document_(document)
{
    connect(&document_, &ProfileDocument::loaded, this, [this] {
        given_.clear();
        typed_.clear();
        ++generation_;
    });
    connect(&document_, &ProfileDocument::lockRequested, this, &SecretsController::changeLock);
    setGiven({});
}

void SecretsController::setGiven(Variables given)
{
    given_ = std::move(given);
    document_.setOutsideValues(
        [this] { return variablesAtHand(document_.profile(), document_.path(), atHand()); });
}

void SecretsController::adopt(const Secrets& secrets)
{
    typed_ = overlaid(secrets, typed_);
}

void SecretsController::protect()
{
    document_.edit("Hide secrets", [this](Profile& profile) { protectSecrets(profile, typed_); });
}

void SecretsController::fetch(const QString& from, const std::function<void(const Secrets&)>& then)
{
    if (from.isEmpty())
        return then({});
    readSecrets(from, this, [this, from, then](const std::optional<Secrets>& stored) {
        then(overlaid(inMemory_[from], stored.value_or(Secrets())));
    });
}

void SecretsController::keep(const QString& formerPath)
{
    const auto& document = document_;
    const auto& profile = document.profile();
    keepFor(document.path(), profile, typed_);
    const auto usesVariables = [](const Request& request) { return !variablesIn(request).empty(); };
    const bool hasVariables = std::ranges::any_of(profile.requests, usesVariables) ||
                              !variablesIn(profile.auth).empty() ||
                              !variablesIn(profile.connection.proxy).empty();
    if (formerPath.isEmpty() || formerPath == document.path() || !hasVariables)
        return;
    fetch(formerPath, [this, path = document.path(), typed = typed_](const Secrets& stored) {
        // With no profile, since nobody has agreed to send the stored ones to its hosts.
        keepFor(path, Profile(), overlaid(typed, stored));
    });
}

void SecretsController::keepFor(const QString& path, const Profile& profile, const Secrets& secrets)
{
    if (secrets.empty() || path.isEmpty())
        return;
    inMemory_[path] = overlaid(secrets, inMemory_[path]);
    // Whoever types a secret for these hosts has agreed to send it to them.
    window_.attempt([&] {
        Disclosure(profile, resolveVariables(profile, {.typed = secrets}), path)
            .recordConsentToKeychain();
    });
    ++pendingWrites_;
    storeSecrets(path, secrets, this, [this, secrets](bool stored) {
        --pendingWrites_;
        VariableNames names;
        for (const auto& secret : secrets)
            names.insert(secret.first.substr(secret.first.rfind('/') + 1));
        if (stored)
            return window_.note(
                qt(fmt::format("Kept in the system keychain: {}", fmt::join(names, ", "))));
        window_.banner().inform(
            qt(fmt::format("There is no system keychain, so RateScope remembers {} only until it "
                           "quits. Next time, type the value when asked, set an environment "
                           "variable of that name, or put it in a .env file beside the profile.",
                           fmt::join(names, ", "))));
    });
}

void SecretsController::handleCopy(const QString& from, const QString& to)
{
    ++pendingWrites_;
    fetch(from, [this, to](const Secrets& secrets) {
        --pendingWrites_;
        keepFor(to, Profile(), secrets);
    });
}

void SecretsController::handleRename(const QString& from, const QString& to)
{
    inMemory_[to] = std::exchange(inMemory_[from], {});
    ++pendingWrites_;
    moveSecrets(from, to, this, [this] { --pendingWrites_; });
}

void SecretsController::handleDeletion(const QString& path)
{
    inMemory_.erase(path);
    ++pendingWrites_;
    removeSecrets(path, this, [this] { --pendingWrites_; });
}

void SecretsController::changeLock(const QString& name, bool locked)
{
    const auto apply = [this, name, locked, generation = generation_](const Secrets& stored) {
        if (generation != generation_)
            return;
        document_.endStep();
        document_.edit(locked ? "Lock" : "Unlock", [&](Profile& profile) {
            if (locked)
                setLock(profile, name.toStdString());
            else
                clearLock(profile, name.toStdString(), overlaid(typed_, stored));
        });
        document_.endStep();
        window_.note(name + (locked ? " is secret: it becomes a variable when you run or save"
                                    : " is not secret: it is saved and exported as it is"));
    };
    // The keychain, which may ask to be unlocked, is opened only if it can have the value.
    const auto names = secretVariables(document_.profile());
    const bool isAtHand =
        std::ranges::all_of(names, [this](const auto& one) { return typed_.contains(one); });
    fetch(locked || isAtHand ? QString() : document_.path(), apply);
}

void SecretsController::waitForKeychain()
{
    for (const QDeadlineTimer limit(5s); pendingWrites_ > 0 && !limit.hasExpired();)
        QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents, 50);
}

void SecretsController::resolve(Subject subject, const std::function<void(const Resolution&)>& then)
{
    protect();
    bool needsKeychain = false;
    if (!window_.attempt([&] {
            needsKeychain = needsMoreThan(atHand(), document_.profileOf(subject), document_.path());
        }))
        return;
    fetch(needsKeychain ? document_.path() : QString(),
          [this, subject, then, generation = generation_](const Secrets& stored) {
              if (generation == generation_)
                  window_.attempt([&] { resolveWith(subject, stored, then); });
          });
}

void SecretsController::resolveWith(Subject subject, const Secrets& stored,
                                    const std::function<void(const Resolution&)>& then)
{
    // Again, since the profile may have been edited while the keychain was being asked.
    protect();
    const Supplier supplier{
        .keychain = [&] { return stored; },
        .askForUnset =
            [this](const Resolution& known) {
                return prompt(known.unset, known) ? std::optional(typed_) : std::nullopt;
            },
        .askForConsent = [this](const Disclosure& what) { return askForConsent(what); }};
    if (const auto resolution =
            supplyVariables(document_.profileOf(subject), document_.path(), atHand(), supplier))
        then(*resolution);
}

bool SecretsController::askForConsent(const Disclosure& disclosure)
{
    const auto items = fmt::format("• {}\n\nAgree only if you trust this profile and that host. "
                                   "Your answer is remembered for them.",
                                   fmt::join(disclosure.items(), "\n• "));
    if (!ask(&window_, qt("This profile would send the following to " + placesOf(disclosure) + ":"),
             qt(items), {"Send"}, true))
        return false;
    disclosure.recordConsent();
    return true;
}

bool SecretsController::prompt(const VariableNames& names, const Resolution& resolution)
{
    const auto& document = document_;
    const auto explanation =
        fmt::format("These will be sent to {}. They never go into the profile's file. Once that is "
                    "saved, they are kept in the system keychain, if there is one.",
                    placesOf(Disclosure(document.profile(), resolution, document.path())));
    const auto values =
        askForValues(&window_, names, secretVariables(document.profile()), qt(explanation));
    if (!values)
        return false;
    for (const auto& [name, value] : *values)
        typed_[secretKey(document.profile().environment, name)] = value;
    keepFor(document.path(), document.profile(), typed_);
    return true;
}

void SecretsController::enterSecrets()
{
    protect();
    window_.attempt([this] {
        const auto& profile = document_.profile();
        const auto resolution =
            resolveVariables(profile, {.columns = columnsOf(profile, folderOf(document_.path()))});
        if (resolution.unset.empty())
            window_.banner().inform(
                "This request needs no secret. A credential that you type in the URL, a header, "
                "the body or Auth becomes one by itself.");
        else
            prompt(resolution.unset, resolution);
    });
}

} // namespace ratescope
