// A module as SPIRV-Tools' instructions, without its loader, which rejects what it does not know
// and rewrites debug information. Here every instruction keeps its words and its place.
#pragma once

#include <memory>
#include <vector>

#include "ir/words.h"
#include "source/opt/ir_context.h"

namespace spirv_fix_f64 {

// Edit it through a Module. SPIRV-Tools' own analyses and passes may not survive it.
class LoadedModule {
 public:
  // `module` has passed CheckStructure(). Throws if a function is misshapen.
  explicit LoadedModule(Words module);

  spvtools::opt::IRContext& context() { return *context_; }
  std::vector<uint32_t> Write() const;

 private:
  std::unique_ptr<spvtools::opt::IRContext> context_;
  std::vector<uint32_t> header_;
  // What follows this function must also follow those that are added.
  uint32_t last_function_ = 0;
};

}  // namespace spirv_fix_f64
