#include "core/secrets/Protection.h"

#include "core/redaction/Characters.h"
#include "core/request/References.h"
#include "core/secrets/ProfileTexts.h"
#include "core/secrets/Replacement.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

class Protector {
public:
    Protector(Profile& profile, Secrets& secrets) : profile_(profile), secrets_(secrets) {}

    /// False if there was nothing to replace.
    bool protect()
    {
        bool changed = false;
        const auto secretNames = secretVariables(profile_);
        forEachText(profile_, [&](const std::string& text, const TextPlace& place) {
            taken_.merge(variablesIn(text));
            if (place.owner == TextOwner::Variable)
                taken_.insert(place.name);
        });
        moveOut(profile_.variables, "", secretNames);
        for (auto& [name, variables] : profile_.environments)
            moveOut(variables, name, secretNames);
        for (const auto& [key, value] : secrets_) {
            const auto name = key.substr(key.rfind('/') + 1);
            if (secretNames.contains(name))
                learn(name, value);
            if (key != name)
                varying_.insert(name);
            else if (secretNames.contains(name))
                nameOfValue_.emplace(value, name);
        }

        // First all that is secret by itself, so that a copy is known wherever it stands.
        forEachText(profile_, [&](const std::string& text, const TextPlace& place) {
            for (const auto& credential : credentialsIn(text, place, secretNames, nullptr)) {
                for (const auto part : literalPartsOf(text, credential.span))
                    learn(credential.name, withBracesWrittenOut(part.of(text)));
            }
        });
        forEachText(profile_, [&](std::string& text, const TextPlace& place) {
            auto replaced = withVariables(
                text, place.syntax, credentialsIn(text, place, secretNames, &known_),
                [this](const auto& name, const auto& value) { return keep(name, value); });
            changed |= replaced != text;
            text = std::move(replaced);
        });
        return changed;
    }

private:
    void moveOut(Variables& variables, std::string_view environment, const VariableNames& names)
    {
        std::erase_if(variables, [&](const auto& variable) {
            const auto& [name, value] = variable;
            const bool moves = names.contains(name) && !value.empty() && variablesIn(value).empty();
            if (moves)
                secrets_[secretKey(environment, name)] = value;
            else
                varying_.insert(name);
            return moves;
        });
    }

    std::vector<Credential> credentialsIn(const std::string& text, TextPlace place,
                                          const VariableNames& secretNames,
                                          const KnownSecrets* known) const
    {
        if (place.owner == TextOwner::Variable && secretNames.contains(place.name))
            place.credential = "SECRET";
        return inspect(text, place, profile_.secrets, known).credentials;
    }

    void learn(std::string_view name, std::string_view value)
    {
        known_.add(name, value);
        // A part with no digit is most likely a cookie's name or a word.
        for (const auto& part : partsOfSecret(value)) {
            if (std::ranges::any_of(part, isDigit))
                known_.add(name, part);
        }
    }

    /// Copies share one variable, so that they change together. Those of a commonplace value may
    /// be alike by chance, and share one only under the same name.
    std::string keep(const std::string& wanted, const std::string& value)
    {
        const auto [first, last] = nameOfValue_.equal_range(value);
        for (auto same = first; same != last; ++same) {
            if (!varying_.contains(same->second) &&
                (!isCommonplace(value) || same->second == wanted))
                return same->second;
        }
        auto name = wanted;
        while (!taken_.insert(name).second)
            name = fmt::format("{}_{}", wanted, ++lastNumber_.try_emplace(wanted, 1).first->second);
        secrets_[name] = value;
        if (first == last || name == wanted)
            nameOfValue_.emplace(value, name);
        return name;
    }

    Profile& profile_;
    Secrets& secrets_;
    VariableNames taken_;
    /// Names whose value may not be the one in `secrets_`.
    VariableNames varying_;
    KnownSecrets known_;
    std::multimap<std::string, std::string> nameOfValue_;
    std::map<std::string, int> lastNumber_;
};

} // namespace

std::string secretKey(std::string_view environment, std::string_view name)
{
    return environment.empty() ? std::string(name) : fmt::format("{}/{}", environment, name);
}

void protectSecrets(Profile& profile, Secrets& secrets)
{
    // Taking one secret out can lay another bare. Saving looks again, and must then find nothing,
    // since it keeps no values.
    constexpr int mostRounds = 8;
    for (int round = 0; round < mostRounds; ++round) {
        if (!Protector(profile, secrets).protect())
            break;
    }
}

Profile withoutSecrets(Profile profile, Secrets known)
{
    protectSecrets(profile, known);
    return profile;
}

VariableNames secretVariables(const Profile& profile)
{
    VariableNames secret;
    std::multimap<std::string, std::string> madeOf;
    forEachText(profile, [&](const std::string& text, const TextPlace& place) {
        const bool isVariable = place.owner == TextOwner::Variable;
        if (isVariable && holdsSecret(place.name, profile.secrets))
            secret.insert(place.name);
        const auto used = variablesIn(text);
        if (used.empty())
            return;
        for (const auto& credential : inspect(text, place, profile.secrets).credentials)
            secret.merge(variablesIn(credential.span.of(text)));
        for (const auto& name : used) {
            if (holdsSecret(name, profile.secrets))
                secret.insert(name);
            if (isVariable)
                madeOf.emplace(place.name, name);
        }
    });

    // What a secret is made of is secret too.
    for (std::vector<std::string> open(secret.begin(), secret.end()); !open.empty();) {
        const auto [first, last] = madeOf.equal_range(open.back());
        open.pop_back();
        for (auto inner = first; inner != last; ++inner) {
            if (secret.insert(inner->second).second)
                open.push_back(inner->second);
        }
    }
    std::erase_if(secret, isGenerated);
    // Within a credential, the braces move out with the text around them.
    if (const auto braces = profile.variables.find(bracesVariable);
        braces != profile.variables.end() && braces->second == openingBraces)
        secret.erase(braces->first);
    return secret;
}

} // namespace ratescope
