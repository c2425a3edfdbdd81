#pragma once

#include "app/cli/Command.h"
#include "app/cli/RequestOptions.h"
#include "app/run/RunPlan.h"

#include <QDir>

namespace ratescope {

/// The options that subcommands share, and the profile they add up to.
class ProfileOptions {
public:
    /// TARGET: a URL, a profile, or "demo".
    void addTarget(CLI::App& command, bool required = true);
    /// -X, -H, -d, --timeout, and the next
    void addRequestOptions(CLI::App& command);
    /// --only, --var, --env, --env-file, --yes
    void addVariableOptions(CLI::App& command);
    /// --calls, --duration, --concurrency, --rate, --rows, --policy
    void addTrafficOptions(CLI::App& command);
    void addPolicyOption(CLI::App& command);
    void addCheckOption(CLI::App& command);
    /// --limit and --latency, which go into the profile's demo settings, and --cost.
    void addApiOptions(CLI::App& command);
    /// --set and --seed
    void addSettingOptions(CLI::App& command);
    /// A flag that is short for --set KEY=…
    void addShorthand(CLI::App& command, const std::string& flag, std::string_view key,
                      const std::string& valueName);

    /// Later wins: the target's profile, --policy, other flags, --set. With no target it starts
    /// from `fallback`. Throws InputError.
    Profile profile(const Profile& fallback = {}) const;
    /// Fills in the variables and checks consent. Throws InputError; sends nothing.
    RunPlan plan(Profile profile, const RunOptions& options = {}) const;

    /// The values of --var. Throws InputError.
    VariableSources atHand() const;
    /// Whether a flag or --set gives that setting.
    bool sets(std::string_view key) const;
    /// For a command that judges no run. Throws an InputError if --set gives a check.
    void refuseChecks() const;
    std::uint64_t seed() const;
    bool hasLimit() const { return !limits_.empty(); }
    Limits givenLimits() const;
    /// An API with no limit, latency or fault but those of the options. Throws InputError.
    ApiSettings givenApi() const;
    /// For a live run or for code, --limit replaces what the profile knows of its API. Throws an
    /// InputError if that API is not the demo and the policy would make no use of it.
    void makeLimitsKnown(Profile& profile) const;
    bool consents() const { return yes_; }
    /// Empty unless the target is a profile.
    QString profilePath() const;

private:
    void applyRowsOption(Traffic& traffic) const;
    void applySettings(Profile& profile) const;

    std::optional<std::string> target_;
    RequestOptions requestOptions_;
    std::vector<std::string> variables_;
    std::optional<std::string> environmentFile_;
    /// Kept from profile() for plan(), since a profile cannot carry them and a pipe reads once.
    mutable Secrets environmentSecrets_;
    std::optional<std::string> environment_;
    std::optional<std::string> rows_;
    std::optional<std::string> preset_;
    std::vector<std::string> limits_;
    std::optional<std::string> seed_;
    std::vector<std::string> assignments_;
    std::vector<std::string> checks_;
    bool yes_ = false;
    std::uint64_t freshSeed_ = freshSeed();

    struct Shorthand {
        std::string flag;
        std::string value;
    };
    /// By the key each stands for.
    std::map<std::string_view, Shorthand> shorthands_;
};

/// Reads the values of --var. Throws InputError.
Variables parseVariableOptions(const std::vector<std::string>& assignments);

/// --port, for a command that listens.
void addPortOption(CLI::App& command, std::uint16_t& port);

/// Adds an option that may be given many times, with one value each.
void addRepeatable(CLI::App& command, const std::string& flags, std::vector<std::string>& values,
                   const std::string& valueName, const std::string& help);

} // namespace ratescope
