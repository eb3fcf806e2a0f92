// A WGSL compiler evaluates an expression of constants itself, and an overflow, a NaN or a shift
// past the width is then an error. It also limits how deeply brackets nest, and naga puts each
// value that is used once where it is used. A call of a function that returns its argument stops
// both.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "ir/emitter.h"
#include "passes/webgpu/steps.h"

namespace spirv_fix_f64::webgpu {
namespace {

// Chromium allows 128 levels, with the braces around them, and naga may write three for one.
constexpr uint32_t kDeepestFormula = 24;

bool OnlyMovesBits(const Module& module, const Instruction& instruction) {
  const spv::Op opcode = instruction.opcode();
  return (opcode >= OpVectorShuffle && opcode <= OpCopyObject) ||
         (opcode == OpBitcast && !module.type(instruction.type_id()).is_float);
}

bool Computes(spv::Op opcode) {
  return opcode == OpExtInst || (opcode >= OpVectorExtractDynamic && opcode <= OpTranspose) ||
         (opcode >= OpConvertFToU && opcode <= OpBitCount);
}

class Guard {
 public:
  explicit Guard(Module& module) : module_(module), emitter_(module) {
    for (const Instruction* instruction : module.instructions()) {
      const spv::Op opcode = instruction->opcode();
      if (spvOpcodeIsConstant(opcode) || opcode == OpUndef) {
        constants_.insert(instruction->result_id());
      }
      if (IsAnnotation(*instruction)) continue;
      instruction->ForEachInId([&](const uint32_t* id) { ++uses_[*id]; });
    }
  }

  void Run() {
    for (Function& function : module_.functions()) {
      for (BasicBlock& block : function) {
        for (Instruction& site : block) {
          if (Computes(site.opcode())) emitter_.InsertBefore(block, site, [&] { Visit(site); });
        }
      }
    }
    emitter_.Finish();
  }

 private:
  void Hide(Instruction& site, uint32_t index) {
    const uint32_t value = WordOf(site, index);
    const uint32_t type = module_.TypeIdOf(value);
    site.SetInOperand(index, {emitter_.Call(emitter_.FunctionKey({type}), {type}, {type}, {value},
                                            [](const Ids& same) { return same; })[0]});
  }

  bool IsWithin(uint32_t id, uint32_t least, uint32_t most) const {
    const Instruction& constant = module_.definition(id);
    if (constant.opcode() == OpConstantComposite) {
      return std::ranges::all_of(OperandsOf(constant),
                                 [&](uint32_t part) { return IsWithin(part, least, most); });
    }
    const auto value = module_.ConstantValue(id);
    return value && *value >= least && *value <= most;
  }

  bool HasBadSecondOperand(const Instruction& site) const {
    const spv::Op opcode = site.opcode();
    const bool shifts = opcode >= OpShiftRightLogical && opcode <= OpShiftLeftLogical;
    const bool divides = opcode >= OpUDiv && opcode <= OpSRem && opcode != OpFDiv;
    if ((!shifts && !divides) || !constants_.contains(WordOf(site, 1))) return false;
    return !IsWithin(WordOf(site, 1), shifts ? 0 : 1, shifts ? 31 : ~0U);
  }

  void Visit(Instruction& site) {
    const uint32_t first = site.opcode() == OpExtInst ? 2 : 0;
    // naga fails where it folds an override into a vector.
    for (uint32_t i = first; i < site.NumInOperands(); ++i) {
      if (site.GetInOperand(i).type == SPV_OPERAND_TYPE_ID &&
          spvOpcodeIsSpecConstant(module_.definition(WordOf(site, i)).opcode())) {
        Hide(site, i);
      }
    }
    if (HasBadSecondOperand(site)) Hide(site, 1);
    if (std::ranges::all_of(OperandsOf(site),
                            [&](uint32_t id) { return constants_.contains(id); })) {
      if (OnlyMovesBits(module_, site)) {
        constants_.insert(site.result_id());
      } else {
        Hide(site, first);
      }
    }
    uint32_t depth = 0;
    for (uint32_t i = first; i < site.NumInOperands(); ++i) {
      if (site.GetInOperand(i).type != SPV_OPERAND_TYPE_ID) continue;
      if (depths_[WordOf(site, i)] >= kDeepestFormula) Hide(site, i);
      depth = std::max(depth, depths_[WordOf(site, i)]);
    }
    // naga names any other value that has several uses.
    if (uses_[site.result_id()] == 1 || site.opcode() == OpCompositeExtract ||
        site.opcode() == OpCopyObject) {
      depths_[site.result_id()] = depth + 1;
    }
  }

  Module& module_;
  Emitter emitter_;
  std::unordered_set<uint32_t> constants_;
  std::unordered_map<uint32_t, uint32_t> uses_;
  std::unordered_map<uint32_t, uint32_t> depths_;
};

}  // namespace

void GuardExpressions(Module& module) { Guard(module).Run(); }

}  // namespace spirv_fix_f64::webgpu
