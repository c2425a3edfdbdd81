#pragma once

#include "app/storage/Exports.h"
#include "ui/window/MainWindow.h"

namespace ratescope {

class Recordings;

/// The Export menu: the run on show as a report or as data.
std::unique_ptr<QObject> addExporting(MainWindow& window, ProfileDocument& document, RunModel& run,
                                      Recordings& recordings);

/// Asks where an export of `subject`, or of its run, should go. The name offered is the open
/// profile's only if that is the subject. Empty if the user cancelled.
QString chooseExportPath(QWidget* parent, const ProfileDocument& document, const Profile& subject,
                         ExportFormat format);

/// Tells the user that it is written, and offers to open a report.
void announceExport(MainWindow& window, ExportFormat format, const QString& path);

} // namespace ratescope
