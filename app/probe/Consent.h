#pragma once

#include "app/run/RunPlan.h"

namespace ratescope {

/// What a user has to agree to before a probe starts.
class ProbeConsent {
public:
    explicit ProbeConsent(const RunPlan& plan);

    /// Safe to show: it holds no secret.
    const std::string& target() const { return target_; }
    /// One statement to agree to for each matter. Empty if there is nothing to ask.
    const std::vector<std::string>& statements() const { return statements_; }
    /// A host is asked about once. A method that may write is asked about every time.
    void remember() const;

private:
    std::string target_;
    QStringList newHosts_;
    std::vector<std::string> statements_;
};

} // namespace ratescope
