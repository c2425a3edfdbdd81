#pragma once

#include "core/redaction/NamedValues.h"

namespace ratescope {

/// Where one member of a record gives a secret name and another the value, in either order, as in
/// {"value": "…", "key": "password"}, calls the value by that name. `values` are those of `text`,
/// in the order they were read. A value that is an object, as in {"stringValue": "…"}, gets
/// that name as the parent of all that it holds.
void nameByLabels(std::vector<NamedValue>& values, std::string_view text, const NameTest& isSecret);

/// The same for a table with the rows name=password and value=…: for each row, the secret name that
/// another gives it, or nothing. Either row may be switched off.
std::vector<std::string> labelsOfRows(const Fields& rows, const NameTest& isSecret);

} // namespace ratescope
