#include "core/import/Import.h"

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    try {
        ratescope::importRequests({reinterpret_cast<const char*>(data), size});
    } catch (const ratescope::InputError&) {
    }
    return 0;
}
