#include "app/export/CodeExport.h"

#include "app/export/ExportFeature.h"
#include "core/tune/Candidates.h"
#include "ui/exchange/CodePane.h"
#include "ui/theme/PlainText.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QSettings>

namespace ratescope {
namespace {

constexpr auto languageKey = "export/language";

constexpr std::array<std::pair<ExportFormat, const char*>, 5> codeLanguages{{
    {ExportFormat::Fetch, "JavaScript fetch"},
    {ExportFormat::AppsScript, "Apps Script"},
    {ExportFormat::Python, "Python requests"},
    {ExportFormat::K6, "k6"},
    {ExportFormat::Curl, "curl"},
}};

CodeView::Language coloursOf(ExportFormat format)
{
    return format == ExportFormat::Python ? CodeView::Language::Python
           : format == ExportFormat::Curl ? CodeView::Language::Shell
                                          : CodeView::Language::JavaScript;
}

/// The first, if there is none of that name.
int languageNamed(const QString& name)
{
    const auto* found = std::ranges::find(codeLanguages, name,
                                          [](const auto& each) { return qt(nameOf(each.first)); });
    return found == codeLanguages.end() ? 0 : static_cast<int>(found - codeLanguages.data());
}

} // namespace

CodeExport::CodeExport(MainWindow& window, ProfileDocument& document)
    : window_(window), document_(document)
{
    constexpr auto menu = MainWindow::Menu::Export;
    window_.addCommand(menu, "exportCode", "&Policy as code", Qt::CTRL | Qt::SHIFT | Qt::Key_E,
                       [this] { open(std::nullopt); });
    window_.addCommand(menu, "exportK6", "&k6 script", {}, [this] { open(ExportFormat::K6); });
    window_.menu(menu).addSeparator();
    window_.addCommand(MainWindow::Menu::Edit, "copyCurl", "Copy as &curl",
                       Qt::CTRL | Qt::SHIFT | Qt::Key_C, [this] { copyAsCurl(); });
}

QWidget* CodeExport::makePane()
{
    QStringList titles;
    for (const auto& [format, title] : codeLanguages)
        titles.push_back(title);
    pane_ = new CodePane(titles);
    pane_->setLanguage(languageNamed(QSettings().value(languageKey).toString()));
    connect(pane_, &CodePane::codeWanted, this, [this] {
        QSettings().setValue(languageKey, qt(nameOf(chosenFormat())));
        refresh();
    });
    connect(pane_, &CodePane::saveRequested, this, &CodeExport::save);
    connect(&document_, &ProfileDocument::changed, this, &CodeExport::refresh);
    return pane_;
}

void CodeExport::open(std::optional<ExportFormat> format)
{
    window_.page(PageId::Plan).content();
    if (format)
        pane_->setLanguage(languageNamed(qt(nameOf(*format))));
    window_.reveal(*pane_);
}

ExportFormat CodeExport::chosenFormat() const
{
    return codeLanguages[static_cast<std::size_t>(pane_->language())].first;
}

std::string CodeExport::codeOf(Subject subject, ExportFormat format) const
{
    if (const auto problem = document_.problem(); !problem.isEmpty())
        throw InputError(problem.toStdString());
    return profileAsCode(document_.profileOf(subject), format).text;
}

void CodeExport::refresh()
{
    if (!pane_->isVisible())
        return;
    try {
        pane_->showCode(
            codeOf(Subject::Job, chosenFormat()), coloursOf(chosenFormat()),
            qt("With the policy in use: " + describePolicy(document_.profile().policy)));
    } catch (const InputError& error) {
        pane_->showProblem(error.what());
    }
}

void CodeExport::copyAsCurl()
{
    window_.attempt([this] {
        QApplication::clipboard()->setText(qt(codeOf(Subject::RequestOnShow, ExportFormat::Curl)));
        window_.note("Copied the request as curl, with shell variables for its secrets");
    });
}

void CodeExport::save()
{
    window_.attempt([this] {
        const auto format = chosenFormat();
        const auto code = codeOf(Subject::Job, format);
        if (const auto path = chooseExportPath(&window_, document_, document_.profile(), format);
            !path.isEmpty()) {
            exportText(code, path);
            announceExport(window_, format, path);
        }
    });
}

} // namespace ratescope
