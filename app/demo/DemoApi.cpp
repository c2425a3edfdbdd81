#include "app/demo/DemoApi.h"

#include "core/api/Advertising.h"
#include "core/api/DemandHeaders.h"
#include "core/http/HttpDate.h"
#include "core/request/Request.h"

#include <fmt/format.h>

namespace ratescope {

Demand demandOf(const MessageHead& request, const Limits& limits, const Amounts& usualCosts)
{
    return demandAtServer(limits, usualCosts,
                          {request.target, std::string(request.valueOf(requestNameHeader)),
                           std::string(request.valueOf(costHeader))});
}

DemoApi::DemoApi(const ApiSettings& settings, std::uint64_t seed, Amounts usualCosts)
    : usualCosts_(std::move(usualCosts)),
      model_(settings, Random(seed, ~0U), started_.time_since_epoch())
{
}

DemoApi::Judgement DemoApi::handleArrival(const MessageHead& request)
{
    const std::scoped_lock lock(mutex_);
    const auto now = clock_.now();
    if (!firstArrival_) {
        firstArrival_ = now;
        apply(model_.settings());
    }
    const auto answer =
        model_.handleArrival(now, demandOf(request, model_.limits().limits(), usualCosts_));
    count(request, answer);

    const auto time = started_ + now.time_since_epoch();
    auto advertised = advertisedHeaders(model_.limits(), answer.verdict, time);
    Headers headers{{"Date", formatHttpDate(time)}, {"Content-Type", "application/json"}};
    headers.insert(headers.end(), advertised.begin(), advertised.end());
    const auto body =
        answer.status == 200
            ? fmt::format("{{\"request\":{},\"charges\":{}}}\n", counts_.requests, counts_.charges)
            : fmt::format("{{\"error\":\"{}\"}}\n", phraseFor(answer.status));
    return {answer, std::move(advertised),
            makeResponse(answer.status, std::move(headers), QByteArray::fromStdString(body))};
}

void DemoApi::count(const MessageHead& request, const Answer& answer)
{
    constexpr std::size_t mostKeysRemembered = 1'000'000;
    ++counts_.requests;
    const auto key = request.valueOf("Idempotency-Key");
    if (idempotencyKeys_.size() == mostKeysRemembered)
        idempotencyKeys_.clear();
    if (answer.status == 200 && isWriteMethod(request.method) &&
        (key.empty() || idempotencyKeys_.emplace(key).second))
        ++counts_.charges;
}

void DemoApi::handleDeparture(const Answer& answer)
{
    const std::scoped_lock lock(mutex_);
    model_.handleDeparture(answer);
}

void DemoApi::applyEdit(const ApiSettings& settings)
{
    const std::scoped_lock lock(mutex_);
    apply(settings);
}

void DemoApi::apply(ApiSettings settings)
{
    if (settings.outageStart && firstArrival_)
        *settings.outageStart += firstArrival_->time_since_epoch();
    model_.handleEdit(settings);
}

DemoApi::Counts DemoApi::counts() const
{
    const std::scoped_lock lock(mutex_);
    return counts_;
}

std::vector<DemoApi::Room> DemoApi::roomLeft() const
{
    const std::scoped_lock lock(mutex_);
    const auto& limits = model_.limits();
    std::vector<Room> rooms;
    for (std::size_t limit = 0; limit < limits.names().size(); ++limit)
        rooms.push_back({limits.names()[limit], limits.roomLeft(limit, clock_.now())});
    return rooms;
}

} // namespace ratescope
