#include "app/window/Viewing.h"

#include "app/storage/Exports.h"
#include "ui/charts/ChartImage.h"
#include "ui/charts/ChartStack.h"
#include "ui/run/ReplayBar.h"
#include "ui/theme/PlainText.h"
#include "ui/window/Banner.h"
#include "ui/window/ManualWindow.h"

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

class Viewing final : public QObject {
public:
    Viewing(MainWindow& window, RunModel& run) : window_(window), run_(run)
    {
        addZoom();
        addPresenting();
        addAppearance();
        addPictures();
        window_.addCommand(MainWindow::Menu::Help, "manual", "&Manual", Qt::SHIFT | Qt::Key_F1,
                           [this] { showManual(); });
        window_.addCommand(MainWindow::Menu::Help, "about", "&About RateScope", {}, [this] {
            QMessageBox::about(
                &window_, "About RateScope",
                "<b>RateScope " RATESCOPE_VERSION
                "</b><p>An instrument for an HTTP API's rate limits.<p>Built with "
                "Qt " QT_VERSION_STR
                ", Qt Charts and QScintilla. The last two are under the GPL, version 3.");
        });
    }

private:
    static constexpr auto view = MainWindow::Menu::View;

    void showManual()
    {
        if (!manual_)
            manual_ = new ManualWindow(&window_);
        manual_->show();
        manual_->raise();
        manual_->activateWindow();
    }

    void addZoom()
    {
        auto& time = window_.charts().view();
        const auto zoomBy = [&time](double factor) {
            return [&time, factor] {
                time.zoom(factor, time.range().from + time.range().length() / 2);
            };
        };
        window_.addCommand(view, "zoomIn", "Zoom &in", QKeySequence::ZoomIn, zoomBy(0.5));
        window_.addCommand(view, "zoomOut", "Zoom &out", QKeySequence::ZoomOut, zoomBy(2));
        window_.addCommand(view, "wholeRun", "&Whole run", Qt::CTRL | Qt::Key_0,
                           [&time] { time.follow(); });
        window_.menu(view).addSeparator();
    }

    void addPresenting()
    {
        auto* bar = new ReplayBar(run_);
        window_.runView().addBelowCharts(bar);
        auto* replay = window_.addCommand(view, "replay", "&Replay",
                                          Qt::CTRL | Qt::SHIFT | Qt::Key_R, [this, bar] {
                                              window_.showPage(PageId::Run);
                                              bar->start();
                                          });
        replay->setEnabled(false);
        connect(&run_, &RunModel::stateChanged, this,
                [this, replay] { replay->setEnabled(run_.state() >= RunState::Finished); });

        auto* present =
            window_.addCommand(view, "present", "&Present full screen", Qt::Key_F11, [] {});
        present->setCheckable(true);
        connect(present, &QAction::toggled, &window_, &MainWindow::setPresenting);
        new QShortcut(Qt::Key_Escape, &window_, [this, present] {
            if (present->isChecked())
                present->setChecked(false);
            else
                window_.banner().hide();
        });
        window_.menu(view).addSeparator();
    }

    void addAppearance()
    {
        auto* menu = window_.menu(view).addMenu("&Appearance");
        auto* group = new QActionGroup(menu);
        for (const auto name : namesOf(Appearance{})) {
            const auto appearance = parseName<Appearance>(name);
            auto* action =
                menu->addAction("&" + qt(capitalised(std::string(name))), this, [name, appearance] {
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
        auto& charts = window_.charts();
        window_.addCommand(MainWindow::Menu::Edit, "copyCharts", "Copy the c&harts", {},
                           [&charts] { QApplication::clipboard()->setImage(chartImage(charts)); });
        window_.addCommand(MainWindow::Menu::Export, "saveCharts", "Charts as PNG or S&VG…", {},
                           [this, &charts] { savePicture(&charts); });
        connect(&charts, &ChartStack::imageSaveRequested, this, &Viewing::savePicture);
    }

    void savePicture(QWidget* charts)
    {
        QFileDialog dialog(&window_, "Save as a picture", QDir::home().filePath("charts"),
                           "PNG (*.png);;SVG (*.svg)");
        dialog.setAcceptMode(QFileDialog::AcceptSave);
        dialog.setDefaultSuffix("png");
        connect(&dialog, &QFileDialog::filterSelected, &dialog,
                [&](const QString& filter) { dialog.setDefaultSuffix(filter.left(3).toLower()); });
        if (dialog.exec() != QDialog::Accepted)
            return;
        const auto path = dialog.selectedFiles().first();
        window_.attempt([&] {
            exportText(
                (path.endsWith(".svg", Qt::CaseInsensitive) ? chartSvg(*charts) : chartPng(*charts))
                    .toStdString(),
                path);
            window_.note("Saved " + path);
        });
    }

    MainWindow& window_;
    RunModel& run_;
    ManualWindow* manual_ = nullptr;
};

} // namespace

Appearance savedAppearance()
{
    for (const auto appearance : {Appearance::Light, Appearance::Dark}) {
        if (QSettings().value("window/appearance") == nameOf(appearance).data())
            return appearance;
    }
    return Appearance::System;
}

std::unique_ptr<QObject> addViewing(MainWindow& window, RunModel& run)
{
    return std::make_unique<Viewing>(window, run);
}

} // namespace ratescope
