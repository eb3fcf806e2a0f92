#include "passes/as_written.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "ir/emitter.h"
#include "passes/choose/equal_values.h"
#include "passes/recognise/unreliable.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

struct Product {
  uint32_t a = 0;
  uint32_t b = 0;
  bool is_negated = false;
};

class Fuser {
 public:
  explicit Fuser(Module& module) : module_(module), emitter_(module), equal_values_(module) {}

  void FuseBlock(BasicBlock& block) {
    equal_values_.AddBlock(block);
    for (Instruction& sum : block) {
      if ((sum.opcode() == OpFAdd || sum.opcode() == OpFSub) && IsRearrangeable(module_, sum)) {
        emitter_.InsertBefore(block, sum, [&] { Fuse(sum); });
      }
    }
  }

  void Finish() { emitter_.Finish(); }

 private:
  std::optional<Product> ProductIn(uint32_t value, uint32_t type) {
    const Instruction* product = module_.Find(equal_values_.First(value));
    const bool is_negated = product != nullptr && product->opcode() == OpFNegate;
    if (is_negated) product = module_.Find(equal_values_.First(WordOf(*product, 0)));
    if (product == nullptr || product->type_id() != type || !IsRearrangeable(module_, *product)) {
      return std::nullopt;
    }
    if (product->opcode() == OpFMul)
      return Product{WordOf(*product, 0), WordOf(*product, 1), is_negated};
    const uint32_t count = module_.type(type).rows;
    if (product->opcode() != OpVectorTimesScalar || count == 0 || count > kMaxComponents) {
      return std::nullopt;
    }
    const uint32_t splat =
        emitter_.Emit(OpCompositeConstruct, type, Ids(count, WordOf(*product, 1)));
    return Product{WordOf(*product, 0), splat, is_negated};
  }

  void Fuse(Instruction& sum) {
    const uint32_t type = sum.type_id();
    const auto signed_as = [&](bool is_negated, uint32_t id) {
      return is_negated ? emitter_.Emit(OpFNegate, type, {id}) : id;
    };
    const bool subtracts = sum.opcode() == OpFSub;
    for (const uint32_t side : {0U, 1U}) {
      const std::optional<Product> product = ProductIn(WordOf(sum, side), type);
      if (!product) continue;
      const uint32_t a = signed_as(product->is_negated != (subtracts && side == 1), product->a);
      const uint32_t c = signed_as(subtracts && side == 0, WordOf(sum, 1 - side));
      sum.SetOpcode(OpExtInst);
      sum.SetInOperands(
          TypedOperands(OpExtInst, {module_.GlslImport(), GLSLstd450Fma, a, product->b, c}));
      return;
    }
  }

  Module& module_;
  Emitter emitter_;
  EqualValues equal_values_;
};

}  // namespace

bool KeepAsWritten(Module& module, const Request& request) {
  const auto is_arithmetic = [&](const CallSite& call) {
    return call.reason == Reason::kRearrangeable && IsSelected(call, request);
  };
  if (std::ranges::none_of(FindUnreliableCalls(module), is_arithmetic)) return false;

  // What is fused depends on what stands nearby, which Invariant does not allow.
  const auto is_invariant = [](const Instruction* annotation) {
    return DecorationOf(*annotation) == spv::Decoration::Invariant;
  };
  if (std::ranges::none_of(module.decorations(), is_invariant)) {
    Fuser fuser(module);
    for (Function& function : module.functions()) {
      for (BasicBlock& block : function) fuser.FuseBlock(block);
    }
    fuser.Finish();
  }
  for (const Instruction* instruction : module.instructions()) {
    if (IsRearrangeable(module, *instruction)) {
      module.Decorate(instruction->result_id(), spv::Decoration::NoContraction);
    }
  }
  return true;
}

}  // namespace spirv_fix_f64
