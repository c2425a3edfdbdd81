#pragma once

#include "core/export/RequestOutline.h"
#include "core/export/code/PolicyCode.h"

// Each fills some of a code template's slots.

namespace ratescope {

/// What code that paces by the known limits is told.
struct CodePacing {
    Limits limits;
    /// The exported request, and its name.
    std::size_t place = 0;
    std::string request;
    /// By unit. Nothing where each call must give its own.
    std::map<std::string, std::optional<double>> costs;
};

/// Leaves the profile with pacing that `target` can express, and adds notes on how that differs.
/// `place` is that of the request to export. Throws InputError.
CodePacing takePacing(Profile& profile, std::size_t place, CodeTarget target,
                      std::vector<std::string>& notes);
/// Takes out of the policy what `target` cannot express, and returns a note on each such setting.
std::vector<std::string> fitToTarget(Profile& profile, CodeTarget target);
/// Likewise for the request, whose notes it adds to. False if the target cannot send it at all.
bool fitToTarget(RequestOutline& request, CodeTarget target);

void fillPolicy(Slots& slots, const Policy& policy, CodeTarget target);
void fillLimits(Slots& slots, const CodePacing& pacing, CodeTarget target);
void fillRedirects(Slots& slots, Redirects redirects);
/// With `takesCosts`, whoever makes the request gives its costs.
void fillRequest(Slots& slots, const RequestOutline& request, CodeTarget target, bool takesCosts);
void fillK6Options(Slots& slots, const Profile& profile);

/// In seconds for Python, and else in milliseconds.
std::string timeLiteral(Duration duration, bool python);
/// A string literal that JavaScript and Python read alike. It cannot close a script element.
std::string stringLiteral(std::string_view text);

} // namespace ratescope
