#include "app/storage/Files.h"
#include "app/window/Workbench.h"
#include "ui/charts/ChartImage.h"
#include "ui/charts/ChartStack.h"
#include "ui/run/ReplayBar.h"
#include "ui/theme/PlainText.h"
#include "ui/window/Banner.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>
#include <QShortcut>

namespace ratescope {
namespace {

/// The View and Help menus: zoom, replay, presenting, appearance, and pictures of the charts.
class Viewing final : public QObject {
public:
    explicit Viewing(Workbench& bench) : bench_(bench)
    {
        addZoom();
        addPresenting();
        addAppearance();
        addPictures();
        bench_.window.addCommand(MainWindow::Menu::Help, "about", "&About RateScope", {}, [this] {
            QMessageBox::about(&bench_.window, "About RateScope",
                               "<b>RateScope " RATESCOPE_VERSION
                               "</b><p>An instrument for an HTTP API's rate limits.<p>Built with "
                               "Qt " QT_VERSION_STR
                               " and Qt Charts, which is under the GPL, version 3.");
        });
    }

private:
    static constexpr auto view = MainWindow::Menu::View;

    void addZoom()
    {
        auto& window = bench_.window;
        auto& time = window.charts().view();
        const auto zoomBy = [&time](double factor) {
            return [&time, factor] {
                time.zoom(factor, time.range().from + time.range().length() / 2);
            };
        };
        window.addCommand(view, "zoomIn", "Zoom &in", QKeySequence::ZoomIn, zoomBy(0.5));
        window.addCommand(view, "zoomOut", "Zoom &out", QKeySequence::ZoomOut, zoomBy(2));
        window.addCommand(view, "wholeRun", "&Whole run", Qt::CTRL | Qt::Key_0,
                          [&time] { time.follow(); });
        window.menu(view).addSeparator();
    }

    void addPresenting()
    {
        auto& window = bench_.window;
        auto* bar = new ReplayBar(bench_.run);
        window.addBelowCharts(bar);
        auto* replay = window.addCommand(view, "replay", "&Replay",
                                         Qt::CTRL | Qt::SHIFT | Qt::Key_R, [bar] { bar->start(); });
        replay->setEnabled(false);
        connect(&bench_.run, &RunModel::stateChanged, this,
                [this, replay] { replay->setEnabled(bench_.run.state() >= RunState::Finished); });

        auto* present =
            window.addCommand(view, "present", "&Present full screen", Qt::Key_F11, [] {});
        present->setCheckable(true);
        connect(present, &QAction::toggled, &window, &MainWindow::setPresenting);
        new QShortcut(Qt::Key_Escape, &window, [present, &window] {
            if (present->isChecked())
                present->setChecked(false);
            else
                window.banner().hide();
        });
        window.menu(view).addSeparator();
    }

    void addAppearance()
    {
        auto* menu = bench_.window.menu(view).addMenu("&Appearance");
        auto* group = new QActionGroup(menu);
        for (const auto name : namesOf(Appearance{})) {
            const auto appearance = parseName<Appearance>(name);
            auto* action =
                menu->addAction(qt(capitalised(std::string(name))), this, [name, appearance] {
                    QSettings().setValue("window/appearance", qt(name));
                    applyAppearance(appearance);
                });
            action->setObjectName(qt(name));
            action->setCheckable(true);
            action->setChecked(appearance == savedAppearance());
            group->addAction(action);
        }
    }

    void addPictures()
    {
        auto& window = bench_.window;
        auto& charts = window.charts();
        window.addCommand(MainWindow::Menu::Edit, "copyCharts", "Copy the c&harts", {},
                          [&charts] { QApplication::clipboard()->setImage(chartImage(charts)); });
        window.addCommand(MainWindow::Menu::Export, "saveCharts", "Charts as PNG or S&VG…", {},
                          [this, &charts] { savePicture(&charts); });
        connect(&charts, &ChartStack::imageSaveRequested, this, &Viewing::savePicture);
    }

    void savePicture(QWidget* charts)
    {
        QFileDialog dialog(&bench_.window, "Save as a picture", QDir::home().filePath("charts"),
                           "PNG (*.png);;SVG (*.svg)");
        dialog.setAcceptMode(QFileDialog::AcceptSave);
        dialog.setDefaultSuffix("png");
        connect(&dialog, &QFileDialog::filterSelected, &dialog,
                [&](const QString& filter) { dialog.setDefaultSuffix(filter.left(3).toLower()); });
        if (dialog.exec() != QDialog::Accepted)
            return;
        const auto path = dialog.selectedFiles().first();
        bench_.attempt([&] {
            writeFile(path, (path.endsWith(".svg", Qt::CaseInsensitive) ? chartSvg(*charts)
                                                                        : chartPng(*charts))
                                .toStdString());
            bench_.note("Saved " + path);
        });
    }

    Workbench& bench_;
};

} // namespace

std::unique_ptr<QObject> addViewing(Workbench& bench)
{
    return std::make_unique<Viewing>(bench);
}

} // namespace ratescope
