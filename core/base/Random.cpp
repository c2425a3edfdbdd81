#include "core/base/Random.h"

#include <boost/random/seed_seq.hpp>

#include <array>

namespace ratescope {

Random::Random(std::uint64_t seed, std::uint32_t stream)
{
    boost::random::seed_seq sequence{static_cast<std::uint32_t>(seed),
                                     static_cast<std::uint32_t>(seed >> 32), stream};
    // The generator's three parts each consume one word; a sequence would give all three the same.
    std::array<std::uint32_t, 3> words{};
    sequence.generate(words.begin(), words.end());
    auto first = words.begin();
    generator_.seed(first, words.end());
}

} // namespace ratescope
