#include "core/import/K6Results.h"

#include <sstream>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    std::istringstream lines(std::string(reinterpret_cast<const char*>(data), size));
    try {
        ratescope::K6Results results;
        results.startFile();
        for (std::string line; std::getline(lines, line);)
            results.addLine(line);
        results.endFile();
        std::move(results).merged();
    } catch (const ratescope::InputError&) {
    }
    return 0;
}
