#pragma once

#include "core/request/Variables.h"

#include <QStringList>

class QWidget;

namespace ratescope {

/// Returns the index of the choice taken, or nothing for Cancel. The text is never markup.
/// With `cautious`, Enter cancels.
std::optional<int> ask(QWidget* parent, const QString& question, const QString& details,
                       const QStringList& choices, bool cautious = false);

/// Asks for the values of variables, saying where they will go. Those left empty are left out.
std::optional<Variables> askForValues(QWidget* parent, const VariableNames& names,
                                      const VariableNames& secret, const QString& explanation);

} // namespace ratescope
