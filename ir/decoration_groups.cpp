#include "ir/decoration_groups.h"

#include <set>
#include <utility>

#include "source/opt/flatten_decoration_pass.h"

namespace spirv_fix_f64 {

// Groups may give a target one decoration twice, which is invalid without them.
void FlattenDecorationGroups(spvtools::opt::IRContext& context) {
  if (spvtools::opt::FlattenDecorationPass().Run(&context) !=
      spvtools::opt::Pass::Status::SuccessWithChange) {
    return;
  }
  std::set<Ids> seen;
  for (auto annotation = context.annotation_begin(); annotation != context.annotation_end();) {
    Ids words;
    annotation->ToBinaryWithoutAttachedDebugInsts(&words);
    if (seen.insert(std::move(words)).second) {
      ++annotation;
    } else {
      annotation = annotation.Erase();
    }
  }
}

}  // namespace spirv_fix_f64
