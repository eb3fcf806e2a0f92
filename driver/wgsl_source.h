// Gives WGSL the functions of C that it lacks. WGSL has no overloads and no way to declare an
// instruction, so each call is rewritten, as wgsl_marks.h says.
#pragma once

#include <string>
#include <string_view>

namespace spirv_fix_f64 {

// Every line keeps its number, and a name that the shader declares keeps its meaning. Mistakes are
// left for the compiler to report.
std::string AddWgslMath(std::string_view source);

}  // namespace spirv_fix_f64
