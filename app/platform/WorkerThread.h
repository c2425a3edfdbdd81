#pragma once

#include <QThread>

namespace ratescope {

/// A thread with an event loop that runs posted work in order. Destroying it finishes that work.
class WorkerThread {
public:
    explicit WorkerThread(const QString& name)
    {
        thread_.setObjectName(name);
        context_.moveToThread(&thread_);
        thread_.start();
    }

    ~WorkerThread()
    {
        post([this] { thread_.quit(); });
        thread_.wait();
    }

    template <class Work>
    void post(Work work)
    {
        QMetaObject::invokeMethod(&context_, std::move(work), Qt::QueuedConnection);
    }

    /// Waits until `work` has run.
    template <class Work>
    void call(Work work)
    {
        QMetaObject::invokeMethod(&context_, std::move(work), Qt::BlockingQueuedConnection);
    }

    /// Lives on the thread, for timers and connections.
    QObject* context() { return &context_; }

private:
    QThread thread_;
    QObject context_;
};

} // namespace ratescope
