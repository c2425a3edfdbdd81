#include "app/window/BackgroundWork.h"

#include "app/platform/Clocks.h"
#include "ui/window/Banner.h"

namespace ratescope {
namespace {

struct Cancelled {};

} // namespace

void BackgroundWork::start(const QString& activity,
                           const std::function<Sequel(const Report&)>& work)
{
    pool_.start([this, activity, work, generation = generation_.load()] {
        run(activity, work, generation);
    });
}

void BackgroundWork::run(const QString& activity, const std::function<Sequel(const Report&)>& work,
                         int generation)
{
    const auto onWindow = [&](const Sequel& action) {
        QMetaObject::invokeMethod(this, [this, action, generation] {
            if (generation == generation_)
                bench_.attempt(action);
        });
    };
    auto& banner = bench_.window.banner();
    const Stopwatch watch;
    Instant nextReport{400ms};
    const auto report = [&](double done) {
        if (generation != generation_)
            throw Cancelled();
        if (watch.now() < nextReport)
            return;
        nextReport = watch.now() + 200ms;
        onWindow(
            [this, &banner, activity, text = activity + QString("… %1%").arg(qRound(100 * done))] {
                // A new button under the pointer would lose a click that has begun.
                if (banner.text().startsWith(activity))
                    banner.setText(text);
                else
                    banner.inform(text, {{"Cancel", [this] { cancel(); }}});
            });
    };

    Sequel sequel;
    try {
        sequel = work(report);
    } catch (const Cancelled&) {
        return;
    } catch (const std::runtime_error& error) {
        sequel = [error] { throw std::runtime_error(error); };
    }
    onWindow([&banner, activity, sequel] {
        if (banner.text().startsWith(activity))
            banner.hide();
        sequel();
    });
}

} // namespace ratescope
