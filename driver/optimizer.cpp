// Registration from flags, arranged so that SPIRV-Tools' own passes cost no accuracy.
#include "spirv-fix-f64/optimizer.h"

#include <algorithm>
#include <memory>
#include <unordered_set>

#include "driver/debug_scopes.h"
#include "passes/lower_f64_math_pass.h"
#include "passes/shader_debug_info.h"
#include "source/opt/ir_context.h"
#include "source/opt/pass.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::opt::Pass;

// Instruction::IsFloatingPointFoldingAllowed is false throughout a module that declares this. A
// capability alone changes no result and, unlike NoContraction, it is legal in fast-math modules
// and survives loop unrolling.
constexpr spv::Capability kStopsFloatFolding = spv::Capability::RoundingModeRTE;

class StopFloatFoldingPass : public Pass {
 public:
  explicit StopFloatFoldingPass(std::shared_ptr<bool> stopped) : stopped_(std::move(stopped)) {}
  const char* name() const override { return "stop-float-folding"; }

  Status Process() override {
    const auto& features = *context()->get_feature_mgr();
    *stopped_ = features.HasCapability(spv::Capability::Float64) &&
                !features.HasCapability(kStopsFloatFolding);
    if (!*stopped_) return Status::SuccessWithoutChange;
    context()->AddCapability(kStopsFloatFolding);
    return Status::SuccessWithChange;
  }

 private:
  std::shared_ptr<bool> stopped_;
};

class ResumeFloatFoldingPass : public Pass {
 public:
  explicit ResumeFloatFoldingPass(std::shared_ptr<bool> stopped) : stopped_(std::move(stopped)) {}
  const char* name() const override { return "resume-float-folding"; }

  Status Process() override {
    return *stopped_ && context()->RemoveCapability(kStopsFloatFolding)
               ? Status::SuccessWithChange
               : Status::SuccessWithoutChange;
  }

 private:
  std::shared_ptr<bool> stopped_;
};

// In a revision of debug information that they do not know, the passes that restructure functions
// and localize private variables leave the links to those misplaced or dangling, and can crash.
class ForgetDebugLinksPass : public Pass {
 public:
  const char* name() const override { return "forget-debug-links"; }

  Status Process() override {
    using spvtools::opt::Instruction;
    std::unordered_set<uint32_t> privates;
    const auto is_not_private = [&](const uint32_t* id) { return !privates.contains(*id); };
    const ShaderDebugInfo debug_info(*get_module());
    std::vector<Instruction*> links;
    get_module()->ForEachInst([&](Instruction* instruction) {
      if (instruction->opcode() == spv::Op::OpVariable &&
          spv::StorageClass(instruction->GetSingleWordInOperand(0)) == spv::StorageClass::Private) {
        privates.insert(instruction->result_id());
      }
      const bool is_link =
          debug_info.Is(*instruction, NonSemanticShaderDebugInfo100DebugFunctionDefinition) ||
          (debug_info.Is(*instruction, NonSemanticShaderDebugInfo100DebugGlobalVariable) &&
           !instruction->WhileEachInId(is_not_private));
      if (is_link && !instruction->IsShader100DebugInstr()) links.push_back(instruction);
    });
    for (Instruction* link : links) context()->KillInst(link);
    return links.empty() ? Status::SuccessWithoutChange : Status::SuccessWithChange;
  }
};

bool BreaksDebugLinks(const std::string& flag) {
  return flag.starts_with("-O") || flag.starts_with("--inline-") || flag == "--legalize-hlsl" ||
         flag == "--merge-return" || flag == "--private-to-local";
}

bool RegisterStockPasses(spvtools::Optimizer& optimizer, std::span<const std::string> flags) {
  std::vector<std::string> stock;
  std::ranges::copy_if(flags, std::back_inserter(stock), [](const std::string& flag) {
    return flag != kLowerFlag && flag != kEmulateFlag;
  });
  if (stock.empty()) return true;
  bool known = true;
  RegisterWithoutFloatFolding(optimizer, [&] {
    for (const std::string& flag : stock) {
      if (BreaksDebugLinks(flag))
        optimizer.RegisterPass({std::make_unique<ForgetDebugLinksPass>()});
      // As spirv-opt's command line does.
      known = known && optimizer.RegisterPassFromFlag(flag, /*preserve_interface=*/true);
      if (flag.starts_with("--strip-"))
        optimizer.RegisterPass({std::make_unique<ForgetDebugScopesPass>()});
    }
  });
  return known;
}

// The loop passes drop decorations from the code that they copy, and drivers would then rearrange
// our arithmetic. So lowering waits for them.
size_t LoweringPosition(std::span<const std::string> flags) {
  size_t position = std::ranges::find(flags, kLowerFlag) - flags.begin();
  for (size_t i = position; i < flags.size(); ++i) {
    if (flags[i].starts_with("--loop-")) position = i + 1;
  }
  return position;
}

}  // namespace

void RegisterWithoutFloatFolding(spvtools::Optimizer& optimizer,
                                 const std::function<void()>& register_passes) {
  const auto stopped = std::make_shared<bool>();
  optimizer.RegisterPass({std::make_unique<StopFloatFoldingPass>(stopped)});
  register_passes();
  optimizer.RegisterPass({std::make_unique<ResumeFloatFoldingPass>(stopped)});
}

bool RegisterPassesFromFlags(spvtools::Optimizer& optimizer, std::span<const std::string> flags,
                             const LowerOptions& options,
                             std::vector<SplitConstant>* split_constants) {
  // Emulation takes the math instructions itself, which is faster than emulating lowered ones.
  const size_t emulation = std::ranges::find(flags, kEmulateFlag) - flags.begin();
  const bool emulates = emulation < flags.size();
  const size_t position = emulates ? emulation : LoweringPosition(flags);

  if (!RegisterStockPasses(optimizer, flags.first(position))) return false;
  if (emulates) {
    optimizer.RegisterPass(CreateLowerAllButMathPass(options));
    optimizer.RegisterPass(CreateEmulateF64Pass(split_constants));
  } else {
    optimizer.RegisterPass(CreateLowerF64MathPass(options));
  }
  return RegisterStockPasses(optimizer, flags.subspan(position));
}

}  // namespace spirv_fix_f64
