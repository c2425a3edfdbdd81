#include "app/run/RequestFactory.h"

#include "app/net/Url.h"
#include "app/platform/Clocks.h"
#include "core/http/HttpDate.h"
#include "core/request/Encoding.h"
#include "core/request/References.h"

#include <QRandomGenerator>

namespace ratescope {
namespace {

std::string plain(const QUuid& id)
{
    return id.toString(QUuid::WithoutBraces).toStdString();
}

} // namespace

RequestFactory::RequestFactory(Parts parts)
    : parts_(std::move(parts)), order_(parts_.requests), constants_(parts_.requests.size())
{
    for (const auto index : requestsInJob(parts_.requests)) {
        auto first = inRequest(parts_.requests, index, [&] { return build(index, 1); });
        auto used = variablesIn(parts_.requests[index]);
        used.merge(variablesIn(authOf(index)));
        if (std::ranges::none_of(used, isGenerated))
            constants_[index] = std::make_shared<const WireRequest>(std::move(first));
    }
}

std::shared_ptr<const WireRequest> RequestFactory::requestFor(std::uint32_t call,
                                                              std::size_t index) const
{
    return constants_[index] ? constants_[index]
                             : std::make_shared<const WireRequest>(build(index, call));
}

const Auth& RequestFactory::authOf(std::size_t request) const
{
    static const Auth none;
    return parts_.carriesAuth[request] ? parts_.auth : none;
}

std::string RequestFactory::idempotencyKeyFor(std::uint32_t call) const
{
    return plain(QUuid::createUuidV5(runId_, QByteArray::number(call)));
}

std::string RequestFactory::filled(std::string_view text, Syntax syntax) const
{
    return substituted(text, syntax, [&](std::string_view name) { return valueOf(name, 1); });
}

std::string RequestFactory::valueOf(std::string_view name, std::uint32_t call) const
{
    if (!isGenerated(name))
        return parts_.values.find(name)->second;
    const auto word = generatedVariableNamed(name);
    if (word == "$call")
        return std::to_string(call);
    if (word == "$guid")
        return plain(QUuid::createUuid());
    if (word == "$timestamp")
        return std::to_string(wallNow().time_since_epoch() / 1s);
    if (word == "$isoTimestamp")
        return formatIsoDate(wallNow());
    if (const auto range = randomRangeOf(name))
        return std::to_string(
            QRandomGenerator::global()->bounded(qint64{range->lowest}, qint64{range->highest + 1}));
    throw InputError(referenceTo(name), "is not a generated variable; those are $call, $guid, "
                                        "$timestamp, $isoTimestamp and $randomInt");
}

WireRequest RequestFactory::build(std::size_t request, std::uint32_t call,
                                  const Variables& row) const
{
    const Lookup lookup = [&](std::string_view name) {
        const auto cell = row.find(name);
        return cell == row.end() ? valueOf(name, call) : cell->second;
    };
    auto wire = toWire(parts_.requests[request], authOf(request), lookup, parts_.files);
    if (!parts_.demoUrl.empty())
        wire.url.replace(0, demoTarget.size(), parts_.demoUrl);
    auto url = inField("URL", [&] { return parseHttpUrl(wire.url); });
    // Left in the URL, Qt would send these only after a 401, in a second request.
    if (!url.userInfo().isEmpty() && !findHeader(wire.headers, "authorization"))
        setHeader(wire.headers, "Authorization",
                  "Basic " + base64Encoded((url.userName() + ':' + url.password()).toStdString()));
    // Qt takes "." and ".." out of the path as it sends, and the record must agree.
    wire.url = url.toEncoded(QUrl::RemoveUserInfo | QUrl::NormalizePathSegments).toStdString();
    return wire;
}

} // namespace ratescope
