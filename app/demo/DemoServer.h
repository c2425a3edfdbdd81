#pragma once

#include "app/demo/DemoApi.h"
#include "app/platform/WorkerThread.h"

namespace ratescope {

class LoopbackServer;
class Visit;

/// The demo API as real HTTP on loopback, on a thread of its own.
class DemoServer final : public DemoApi {
public:
    /// Port 0 takes any free one. Throws SystemError if it cannot listen.
    DemoServer(const ApiSettings& settings, std::uint64_t seed, std::uint16_t port = 0,
               Amounts usualCosts = {});
    ~DemoServer();

    /// "http://127.0.0.1:PORT"
    std::string url() const;

private:
    void serve(const std::shared_ptr<Visit>& visit);

    /// Made, used and destroyed on the worker.
    std::unique_ptr<LoopbackServer> server_;
    WorkerThread worker_{"demo API"};
};

} // namespace ratescope
