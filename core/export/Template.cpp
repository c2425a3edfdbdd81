#include "core/export/Template.h"

#include <sstream>

namespace ratescope {

std::string Slots::filled(const TemplateSource& source, std::string_view file) const
{
    std::string result;
    std::vector<char> conditions;
    std::istringstream lines(source(file));
    for (std::string line; std::getline(lines, line);) {
        const auto [directive, argument] = splitOnce(line, ' ');
        if (directive == "%if") {
            const auto value = values_.find(argument);
            conditions.push_back(value != values_.end() && !value->second.empty() ? 1 : 0);
        } else if (directive == "%else") {
            conditions.back() ^= 1;
        } else if (directive == "%end") {
            conditions.pop_back();
        } else if (std::ranges::count(conditions, 0) == 0) {
            result += directive == "%include" ? filled(source, argument) : filledLine(line);
        }
    }
    return result;
}

std::string Slots::filledLine(std::string_view line) const
{
    std::string result;
    for (;;) {
        const auto open = line.find('@');
        const auto close = line.find('@', open + 1);
        if (close == std::string_view::npos)
            return result.append(line) + "\n";
        result.append(line.substr(0, open))
            .append(values_.at(std::string(line.substr(open + 1, close - open - 1))));
        line.remove_prefix(close + 1);
    }
}

} // namespace ratescope
