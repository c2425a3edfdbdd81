#pragma once

#include "core/export/Template.h"
#include "core/export/report/Html.h"
#include "core/request/Encoding.h"
#include "core/results/RunInfo.h"

// What the reports of a run, a probe and a comparison share.

namespace ratescope {

/// A line for each of the first few requests, with its method and URL.
std::string requestLines(const Profile& profile);

/// The conclusion, under what it is about. `profile` must hold no credential.
Html reportHeading(std::string_view kind, const Profile& profile, std::string_view conclusion);

/// The limits that a run of that kind met, as far as they are known.
Limits limitsMet(RunKind kind, const Profile& profile);
/// Those limits in plain words, and how they are known.
Html limitsSection(RunKind kind, const Profile& profile);

/// Those of the group's settings that have an effect and are common or changed, each explained.
Html settingsTable(const Profile& profile, std::string_view group);

/// The profile to save, and the command to run on it. `command` stands before the file's name.
Html howToRepeat(const Profile& profile, std::string_view command, std::string_view options);

std::string reportPage(std::string_view title, const Html& body, WallTime started,
                       const TemplateSource& templates);

} // namespace ratescope
