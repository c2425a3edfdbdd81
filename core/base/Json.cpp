#include "core/base/Json.h"

#include "core/base/InputError.h"
#include "core/base/Text.h"

#include <fmt/format.h>

#include <set>

namespace ratescope {
namespace {

std::string placeOf(std::string_view text, std::size_t offset)
{
    const auto before = text.substr(0, offset);
    return fmt::format("line {}, column {}", 1 + std::ranges::count(before, '\n'),
                       before.size() - (before.rfind('\n') + 1));
}

/// The library's message, less its prefix and its quotation of the input.
std::string_view causeOf(std::string_view message)
{
    message = message.substr(0, message.find("; last read"));
    const auto dash = message.find(" - ");
    return dash == std::string_view::npos ? "unexpected text" : message.substr(dash + 3);
}

} // namespace

Json parseJson(std::string_view text)
{
    if (trimmed(text).empty())
        throw InputError("the file is empty");
    std::vector<std::set<std::string>> keys;
    const auto guard = [&](int depth, Json::parse_event_t event, const Json& parsed) {
        if (depth > maxJsonDepth)
            throw InputError(fmt::format("the JSON nests deeper than {} levels", maxJsonDepth));
        if (event == Json::parse_event_t::object_start)
            keys.emplace_back();
        else if (event == Json::parse_event_t::object_end)
            keys.pop_back();
        else if (event == Json::parse_event_t::key &&
                 !keys.back().insert(parsed.get<std::string>()).second)
            throw InputError(parsed.get<std::string>(), "the key is given twice");
        return event == Json::parse_event_t::object_start ||
               event == Json::parse_event_t::array_start || event == Json::parse_event_t::key;
    };
    try {
        // The guard keeps nothing: with one, the library takes quadratic time to fill a list.
        std::ignore = Json::parse(text, guard, true, true);
        return Json::parse(text, nullptr, true, true);
    } catch (const Json::parse_error& error) {
        throw InputError(placeOf(text, error.byte),
                         fmt::format("not valid JSON: {}", causeOf(error.what())));
    } catch (const Json::out_of_range&) {
        throw InputError("the JSON holds a number that is too large");
    }
}

std::string formatJson(const Json& json, int indent)
{
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace ratescope
