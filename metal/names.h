// Names come from the module's author, or from a language with other keywords than Metal's.
#pragma once

#include <string>

namespace spirv_fix_f64 {

// `name` as an identifier that is no keyword of C++ or Metal, and hides nothing of Metal's library.
// It may be empty.
std::string MetalIdentifier(std::string name, bool is_member);

}  // namespace spirv_fix_f64
