#include "core/base/Nearest.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace ratescope {
namespace {

std::size_t editDistance(std::string_view a, std::string_view b)
{
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        auto diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const auto replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
            diagonal = row[i];
            row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string didYouMean(std::string_view typed, std::span<const std::string_view> known)
{
    constexpr std::size_t longestWord = 64;
    typed = typed.substr(0, longestWord);
    std::size_t nearest = 3 + typed.size() / 8;
    std::string suggestion;
    for (const auto word : known) {
        const auto distance = std::min(editDistance(typed, word),
                                       editDistance(typed, word.substr(word.find('.') + 1)));
        if (distance < nearest) {
            nearest = distance;
            suggestion = "; did you mean " + std::string(word) + "?";
        }
    }
    return suggestion;
}

} // namespace ratescope
