#pragma once

#include <QCoreApplication>

#include <deque>
#include <functional>
#include <mutex>

namespace ratescope {

/// Runs work from any thread on the thread that it lives on, in the order posted.
///
/// Qt's queued calls do the same, but behind locks that ThreadSanitizer cannot see.
class Mailbox final : public QObject {
public:
    void post(std::function<void()> work)
    {
        auto* arrival = new QEvent(QEvent::User);
        {
            const std::scoped_lock lock(mutex_);
            queue_.push_back(std::move(work));
        }
        QCoreApplication::postEvent(this, arrival);
    }

protected:
    void customEvent(QEvent* /*arrival*/) override
    {
        std::unique_lock lock(mutex_);
        const auto work = std::move(queue_.front());
        queue_.pop_front();
        lock.unlock();
        work();
    }

private:
    std::mutex mutex_;
    std::deque<std::function<void()>> queue_;
};

} // namespace ratescope
