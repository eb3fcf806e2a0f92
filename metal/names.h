// Names come from the module's author, or from a language with other keywords than Metal's.
#pragma once

#include <string>

namespace spirv_fix_f64 {

// Where a name is declared.
enum class NameScope {
  // The host looks this name up, so it changes only if it must.
  kEntryPoint,
  // A type, function or constant, which stands beside all of Metal's library.
  kProgram,
  kVariable,
  kMember,
};

// `name` as an identifier that is no keyword or macro of C++ or Metal, and that neither hides nor
// clashes with anything in Metal's library. It may be empty.
std::string MetalIdentifier(std::string name, NameScope scope);

}  // namespace spirv_fix_f64
