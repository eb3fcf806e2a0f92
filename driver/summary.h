// What one pass over a module's words tells. Loading a module is slow, and most need no more.
#pragma once

#include <string>

#include "ir/words.h"
#include "spirv-fix-f64/device_atomics.h"

namespace spirv_fix_f64 {

struct Summary {
  // If not, FindCalls() would find none.
  bool can_have_calls = false;
  bool is_kernel = false;
  bool imports_opencl = false;
  // The capability alone counts: a device without the type refuses it, used or not.
  bool has_doubles = false;
  bool has_int64 = false;
  // The first that SPIRV-Tools does not know, and the first that it knows only in part.
  std::string unknown_extension;
  std::string draft_extension;
  // What is missing, if the module is cut short. The rest describes what there is.
  std::string truncation;
  // Those on doubles that it may have.
  MemoryAtomics atomics;
};

// `module` has a header, and is in the host's byte order.
Summary Summarize(Words module);

}  // namespace spirv_fix_f64
