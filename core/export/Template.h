#pragma once

#include "core/request/Variables.h"

namespace ratescope {

/// The text of a file in resources/templates.
using TemplateSource = std::function<std::string(std::string_view name)>;

/// What goes into a template.
class Slots {
public:
    void set(std::string name, std::string value) { values_[std::move(name)] = std::move(value); }
    void flag(std::string name, bool on) { set(std::move(name), on ? "on" : ""); }

    /// Puts each value in place of its @name@. Lines from "%if name" to "%else" or "%end" stay if
    /// that value is not empty, and "%include file" stands for another template. Values are not
    /// read as template text.
    std::string filled(const TemplateSource& source, std::string_view file) const;

private:
    std::string filledLine(std::string_view line) const;

    Variables values_;
};

} // namespace ratescope
