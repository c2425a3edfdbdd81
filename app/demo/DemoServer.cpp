#include "app/demo/DemoServer.h"

#include "app/http/LoopbackServer.h"

namespace ratescope {

DemoServer::DemoServer(const ApiSettings& settings, std::uint64_t seed, std::uint16_t port,
                       Amounts usualCosts)
    : DemoApi(settings, seed, std::move(usualCosts))
{
    worker_.call([&] {
        server_ =
            std::make_unique<LoopbackServer>(port, [this](const auto& visit) { serve(visit); });
    });
}

DemoServer::~DemoServer()
{
    worker_.call([this] { server_.reset(); });
}

std::string DemoServer::url() const
{
    return server_->url();
}

void DemoServer::serve(const std::shared_ptr<Visit>& visit)
{
    auto judgement = handleArrival(visit->request().head);
    const auto delay = judgement.answer.delay;
    server_->after(delay, [this, visit, judgement = std::move(judgement)] {
        handleDeparture(judgement.answer);
        judgement.answer.dropped ? visit->drop() : visit->respond(judgement.response);
    });
}

} // namespace ratescope
