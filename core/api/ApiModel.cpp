#include "core/api/ApiModel.h"

namespace ratescope {

ApiModel::ApiModel(const ApiSettings& settings, const Random& random, Duration clockOffset)
    : settings_(settings), random_(random), clockOffset_(clockOffset),
      limiter_(makeLimiter(settings.limiter, clockOffset))
{
}

Answer ApiModel::handleArrival(Instant now)
{
    Answer answer{.delay = settings_.latency};
    if (const auto jitter = std::min(settings_.latencyJitter, settings_.latency); jitter > 0s)
        answer.delay = random_.between(settings_.latency - jitter, settings_.latency + jitter);
    if (isDown(now)) {
        answer.status = 503;
        return answer;
    }
    if (settings_.limited) {
        answer.admitted = limiter_->admit(now);
        answer.limiter = limiter_->state(now);
        if (!answer.admitted) {
            answer.status = 429;
            return answer;
        }
    }
    if (random_.chance(settings_.errorShare))
        answer.status = static_cast<std::uint16_t>(settings_.errorStatus);
    answer.dropped = random_.chance(settings_.dropShare);
    return answer;
}

void ApiModel::handleDeparture(const Answer& answer)
{
    if (answer.admitted)
        limiter_->release();
}

void ApiModel::handleEdit(const ApiSettings& settings)
{
    settings_.limiter.hint = settings.limiter.hint;
    if (settings_.limiter != settings.limiter)
        limiter_ = makeLimiter(settings.limiter, clockOffset_);
    settings_ = settings;
}

std::optional<double> ApiModel::level(Instant now) const
{
    if (!settings_.limited)
        return std::nullopt;
    return std::min(limiter_->remaining(now) / settings_.limiter.capacity, 1.0);
}

bool ApiModel::isDown(Instant now) const
{
    const auto sinceStart = now - Instant{settings_.outageStart.value_or(forever)};
    return settings_.down || (sinceStart >= 0s && sinceStart < settings_.outageLength);
}

} // namespace ratescope
