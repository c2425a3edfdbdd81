#include "core/import/JsonMembers.h"

#include "core/base/InputError.h"

namespace ratescope {

const Json& member(const Json& object, std::string_view key)
{
    static const Json absent;
    const auto found = object.find(std::string(key));
    return found == object.end() ? absent : *found;
}

std::string textAt(const Json& object, std::string_view key)
{
    const auto& value = member(object, key);
    if (value.is_null())
        return {};
    return value.is_string() ? value.get<std::string>() : formatJson(value);
}

const Json& listAt(const Json& object, std::string_view key)
{
    const auto& value = member(object, key);
    if (!value.is_null() && !value.is_array())
        throw InputError(std::string(key), "must be a list");
    return value;
}

} // namespace ratescope
