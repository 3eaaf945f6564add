#include "core/measure/error.h"

#include <system_error>

namespace fg {

std::string systemMessage(int code)
{
    return std::generic_category().message(code);
}

} // namespace fg
