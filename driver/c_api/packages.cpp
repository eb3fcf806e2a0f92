// What the library exports for the Python package and the Rust crate, besides c_api.h. Each carries
// the library that it was built with, so these may change.
#include <algorithm>
#include <cstddef>
#include <new>

#include "driver/wgsl_source.h"
#include "spirv-fix-f64/c_api.h"

// Gives the size of the result, and writes as much of it as `capacity` allows. The result is never
// shorter than the source, so a smaller size means that memory ran out.
extern "C" SPIRV_FIX_F64_API size_t spirv_fix_f64_add_wgsl_math(const char* source, size_t size,
                                                                char* result, size_t capacity) {
  try {
    const std::string text = spirv_fix_f64::AddWgslMath({source, size});
    std::copy_n(text.begin(), std::min(text.size(), capacity), result);
    return text.size();
  } catch (const std::bad_alloc&) {
    return 0;
  }
}
