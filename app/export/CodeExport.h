#pragma once

#include "app/storage/Exports.h"
#include "ui/window/MainWindow.h"

namespace ratescope {

class CodePane;

/// The open profile as code: the Plan page's tab, and the commands that lead to it.
class CodeExport final : public QObject {
public:
    CodeExport(MainWindow& window, ProfileDocument& document);

    /// Once, for the Plan page.
    QWidget* makePane();

private:
    void open(std::optional<ExportFormat> format);
    ExportFormat chosenFormat() const;
    /// Throws InputError.
    std::string codeOf(Subject subject, ExportFormat format) const;
    void refresh();
    void copyAsCurl();
    void save();

    MainWindow& window_;
    ProfileDocument& document_;
    CodePane* pane_ = nullptr;
};

} // namespace ratescope
