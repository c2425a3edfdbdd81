#include "app/window/FileWork.h"

#include "ui/window/Banner.h"

namespace ratescope {

FileWork::~FileWork()
{
    for (auto* job : findChildren<Background*>())
        job->waitForWork();
}

void FileWork::start(const QString& activity,
                     const std::function<Background::Sequel(const Report&)>& work)
{
    auto* job = new Background;
    job->setParent(this);
    job->setObjectName(activity);
    const auto end = [this, job, activity] {
        job->deleteLater();
        hideProgress(activity);
    };
    connect(job, &Background::progressed, this,
            [this, activity](double done) { showProgress(activity, done); });
    connect(job, &Background::failed, this, [this, end](const QString& problem) {
        end();
        Q_EMIT brokenOff();
        window_.banner().complain(problem);
    });
    job->request([this, work, end](const WorkWatcher& watcher) {
        const auto sequel = work([&](double done) {
            if (!watcher(done))
                throw std::runtime_error("cancelled");
        });
        return [this, end, sequel] {
            end();
            window_.attempt(sequel);
        };
    });
}

void FileWork::cancel()
{
    for (auto* job : findChildren<Background*>()) {
        job->cancel();
        hideProgress(job->objectName());
    }
}

void FileWork::hideProgress(const QString& activity)
{
    if (auto& banner = window_.banner(); banner.text().startsWith(activity))
        banner.hide();
}

void FileWork::showProgress(const QString& activity, double done)
{
    auto& banner = window_.banner();
    const auto text = activity + QString("… %1%").arg(qRound(100 * done));
    // A new button under the pointer would lose a click that has begun.
    if (banner.text().startsWith(activity))
        banner.setText(text);
    else
        banner.inform(text, {{"Cancel", [this] {
                                  cancel();
                                  Q_EMIT brokenOff();
                              }}});
}

} // namespace ratescope
