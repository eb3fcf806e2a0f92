#pragma once

#include <vector>

#include "source/opt/pass.h"

namespace spirv_fix_f64 {

// Must follow SPIRV-Tools' stripping passes. They remove the debug information but leave what
// refers to it in functions, and writing a module with such a scope crashes.
class ForgetDebugScopesPass : public spvtools::opt::Pass {
 public:
  const char* name() const override { return "forget-debug-scopes"; }

  Status Process() override {
    if (!get_module()->ext_inst_debuginfo().empty()) return Status::SuccessWithoutChange;
    std::vector<spvtools::opt::Instruction*> orphans;
    get_module()->ForEachInst([&](spvtools::opt::Instruction* instruction) {
      instruction->SetDebugScope({kNoDebugScope, kNoInlinedAt});
      if (instruction->IsCommonDebugInstr()) orphans.push_back(instruction);
    });
    for (spvtools::opt::Instruction* orphan : orphans) context()->KillInst(orphan);
    return Status::SuccessWithChange;
  }
};

}  // namespace spirv_fix_f64
