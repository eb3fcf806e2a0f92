#include "passes/recognise/unreliable.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "ir/float_modes.h"
#include "passes/choose/equal_values.h"
#include "passes/fixed_mark.h"
#include "passes/recognise/literals.h"
#include "passes/rounding.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;
using enum Fault;

struct Suspect {
  std::string_view name;
  spv::Op opcode;
  uint32_t glsl_number;
  Fault fault;
};

#define CORE(name, fault) {"Op" #name, Op##name, 0, fault}
#define GLSL(name, fault) {#name, OpExtInst, GLSLstd450##name, fault}
constexpr Suspect kSuspects[] = {
    CORE(FAdd, kIdentity),
    CORE(FSub, kIdentity),
    CORE(FMul, kIdentity),
    CORE(VectorTimesScalar, kIdentity),
    CORE(FDiv, kDivision),
    GLSL(Sqrt, kDivision),
    GLSL(InverseSqrt, kFormula),
    GLSL(Length, kFormula),
    GLSL(Distance, kFormula),
    GLSL(Normalize, kFormula),
    GLSL(Refract, kFormula),
    GLSL(SmoothStep, kFormula),
    GLSL(FMix, kFormula),
    GLSL(MatrixInverse, kFormula),
    GLSL(Fma, kSplitFma),
    CORE(FRem, kEverywhere),
    CORE(FMod, kEverywhere),
    GLSL(Round, kEverywhere),
    CORE(FConvert, kEverywhere),
    CORE(ConvertFToS, kWholeNumbers),
    CORE(ConvertFToU, kWholeNumbers),
    GLSL(Trunc, kWholeNumbers),
    GLSL(RoundEven, kWholeNumbers),
    GLSL(Floor, kWholeNumbers),
    GLSL(Ceil, kWholeNumbers),
    GLSL(Fract, kWholeNumbers),
    GLSL(Modf, kWholeNumbers),
    GLSL(ModfStruct, kWholeNumbers),
    GLSL(Frexp, kWholeNumbers),
    GLSL(FrexpStruct, kWholeNumbers),
    GLSL(Ldexp, kWholeNumbers),
    GLSL(FSign, kSubnormals),
    GLSL(Step, kSubnormals),
    GLSL(FMin, kSubnormals),
    GLSL(FMax, kSubnormals),
    GLSL(FClamp, kSubnormals),
    GLSL(NMin, kSubnormals),
    GLSL(NMax, kSubnormals),
    GLSL(NClamp, kSubnormals),
    CORE(FOrdEqual, kSubnormals),
    CORE(FUnordEqual, kSubnormals),
    CORE(FOrdNotEqual, kSubnormals),
    CORE(FUnordNotEqual, kSubnormals),
    CORE(FOrdLessThan, kSubnormals),
    CORE(FUnordLessThan, kSubnormals),
    CORE(FOrdGreaterThan, kSubnormals),
    CORE(FUnordGreaterThan, kSubnormals),
    CORE(FOrdLessThanEqual, kSubnormals),
    CORE(FUnordLessThanEqual, kSubnormals),
    CORE(FOrdGreaterThanEqual, kSubnormals),
    CORE(FUnordGreaterThanEqual, kSubnormals),
};
#undef GLSL
#undef CORE

const Suspect* FindSuspect(spv::Op opcode, uint32_t glsl_number) {
  const auto found = std::ranges::find_if(kSuspects, [&](const Suspect& suspect) {
    return suspect.opcode == opcode && suspect.glsl_number == glsl_number;
  });
  return found == std::end(kSuspects) ? nullptr : found;
}

bool IsArithmetic(spv::Op opcode, uint32_t glsl_number) {
  return opcode == OpFAdd || opcode == OpFSub || opcode == OpFMul || opcode == OpFDiv ||
         opcode == OpVectorTimesScalar || opcode == OpMatrixTimesScalar ||
         glsl_number == GLSLstd450Fma;
}

// Whether `holds` for the high and low word of a constant double, or of each of a vector's.
template <class Predicate>
bool IsConstantWith(const Module& module, uint32_t id, Predicate holds) {
  const Instruction* constant = module.Find(id);
  if (constant == nullptr || !module.TypeOf(id).is_double()) return false;
  if (constant->opcode() == OpConstantComposite) {
    return std::ranges::all_of(OperandsOf(*constant),
                               [&](uint32_t part) { return IsConstantWith(module, part, holds); });
  }
  if (constant->opcode() != OpConstant) return false;
  const auto& words = constant->GetInOperand(0).words;
  return words.size() == 2 && holds(words[1] & 0x7fffffff, words[0]);
}

bool IsNormal(uint32_t high, uint32_t /*low*/) { return high >= 0x00100000; }

bool HasZero(const Module& module, uint32_t id) {
  const Instruction* constant = module.Find(id);
  if (constant == nullptr || !IsFixedConstant(*constant)) return false;
  if (constant->opcode() == OpConstantNull) return true;
  return constant->opcode() != OpConstantCompositeReplicateEXT &&
         !IsConstantWith(module, id, [](uint32_t high, uint32_t low) { return (high | low) != 0; });
}

// From 2^-1022 to 2^1022, so that its reciprocal is normal too.
bool IsPowerOfTwo(uint32_t high, uint32_t low) {
  return low == 0 && (high & 0xfffff) == 0 && high >= 0x00100000 && high <= 0x7fd00000;
}

// The comparisons that an earlier run has repaired: each goes to a function, after a flag that says
// whether both exponents are zero.
std::unordered_set<uint32_t> FindGuardedComparisons(const Module& module) {
  const auto operand_beside = [&](uint32_t id, spv::Op opcode, uint32_t constant) -> uint32_t {
    const Instruction* instruction = module.Find(id);
    const bool matches = instruction != nullptr && instruction->opcode() == opcode &&
                         module.ConstantValue(WordOf(*instruction, 1)) == constant;
    return matches ? WordOf(*instruction, 0) : 0;
  };
  std::unordered_set<uint32_t> guarded;
  for (const Instruction* call : module.instructions()) {
    if (call->opcode() != OpFunctionCall || call->NumInOperands() != 5) continue;
    const uint32_t exponents = operand_beside(WordOf(*call, 1), OpIEqual, 0);
    if (operand_beside(exponents, OpBitwiseAnd, 0x7ff00000) != 0) guarded.insert(WordOf(*call, 2));
  }
  return guarded;
}

class Finder {
 public:
  explicit Finder(const Module& module)
      : module_(module),
        modes_(module),
        mark_(module),
        equal_values_(module),
        guarded_(FindGuardedComparisons(module)),
        rounds_as_asked_(HasDirectedRounding(module, 64)) {}

  std::optional<CallSite> Recognise(const Instruction& instruction) const {
    const Suspect* suspect = FindSuspect(instruction.opcode(), module_.GlslNumber(instruction));
    if (suspect == nullptr) return std::nullopt;
    CallSite call;
    call.function = suspect->fault;
    call.reason = Reason::kUnreliable;
    call.name = suspect->name;
    call.operands = OperandsOf(instruction);
    if (call.operands.empty()) return std::nullopt;
    for (uint32_t& operand : call.operands) operand = equal_values_.First(operand);
    const Type& operand = module_.TypeOf(call.operands[0]);
    const Type& result = module_.type(instruction.type_id());
    const bool widens = instruction.opcode() == OpFConvert && result.is_double();
    if (!operand.is_double() && !widens) return std::nullopt;
    const bool is_harmless = IsHarmless(instruction, suspect->fault, call.operands);
    if (is_harmless && !Iterates(instruction, *suspect, call.operands)) return std::nullopt;
    if (is_harmless) call.function = kNone;
    // Validation may be off, so the two types need not agree.
    const auto is_huge = [](const Type& type) {
      return type.rows > kMaxComponents || type.columns > 4;
    };
    if (operand.rows == 0 || is_huge(operand) || is_huge(result)) {
      if (is_harmless) return std::nullopt;
      call.function = kBeyondRepair;
    }
    return call;
  }

  void EnterBlock(const BasicBlock& block) { equal_values_.AddBlock(block); }
  bool HasFreeArithmetic() const { return !modes_.has_default(); }

 private:
  // Whether a driver needs Newton's steps for it even under fast math, and ours could stand in.
  bool Iterates(const Instruction& instruction, const Suspect& suspect, const Ids& operands) const {
    if (rounds_as_asked_) return false;
    if (instruction.opcode() == OpFDiv)
      return !IsFixedConstant(module_.definition(operands.back()));
    return suspect.fault == kDivision || suspect.glsl_number == GLSLstd450InverseSqrt;
  }

  bool IsHarmless(const Instruction& instruction, Fault fault, const Ids& operands) const {
    const spv::Op opcode = instruction.opcode();
    const bool is_fast = modes_.AllowsReassociation(instruction);
    switch (fault) {
      case kIdentity:
        if (modes_.AllowsIdentities(instruction) || rounds_as_asked_) return true;
        return (opcode != OpFSub || operands[0] != operands[1]) && !HasZero(module_, operands[0]) &&
               !HasZero(module_, operands[1]);
      case kDivision:
        // Every driver turns this into an exact product.
        if (opcode == OpFDiv && IsConstantWith(module_, operands[1], IsPowerOfTwo)) return true;
        return is_fast || rounds_as_asked_ ||
               (opcode == OpFDiv && modes_.AllowsReciprocal(instruction));
      case kFormula:
        return is_fast || rounds_as_asked_;
      case kSplitFma:
        return rounds_as_asked_ || !mark_.IsProgrammersFma(instruction);
      case kSubnormals:
        // Flushing changes no comparison with a normal number.
        return is_fast || modes_.flushes_doubles() || guarded_.contains(instruction.result_id()) ||
               (opcode != OpExtInst && std::ranges::any_of(operands, [&](uint32_t id) {
                  return IsConstantWith(module_, id, IsNormal);
                }));
      default:
        return opcode == OpFConvert && IsHarmlessConversion(instruction, operands[0]);
    }
  }

  // Only a float can be a subnormal that drivers flush. A rounding mode is the driver's to follow.
  bool IsHarmlessConversion(const Instruction& conversion, uint32_t source) const {
    const Type& result = module_.type(conversion.type_id());
    if (result.is_double()) return !module_.TypeOf(source).IsFloat(32);
    return !result.is_float || result.width > 32 || HasDirectedRounding(module_, result.width);
  }

  const Module& module_;
  FloatModes modes_;
  FixedMark mark_;
  EqualValues equal_values_;
  std::unordered_set<uint32_t> guarded_;
  bool rounds_as_asked_;
};

}  // namespace

std::vector<CallSite> FindUnreliableCalls(const Module& module) {
  // OpenCL holds its drivers to IEEE 754.
  if (module.Has(spv::Capability::Kernel)) return {};
  Finder finder(module);
  std::vector<CallSite> calls;
  for (Function& function : module.functions()) {
    bool wants_arithmetic = finder.HasFreeArithmetic();
    for (BasicBlock& block : function) {
      finder.EnterBlock(block);
      for (Instruction& instruction : block) {
        const auto add = [&](CallSite call) {
          call.result = &instruction;
          call.block = &block;
          calls.push_back(std::move(call));
        };
        if (std::optional<CallSite> call = finder.Recognise(instruction)) add(std::move(*call));
        if (!wants_arithmetic || !IsRearrangeable(module, instruction)) continue;
        // math.glsl writes these, and they go with the call that they lead to.
        const auto product = AsProduct(module, instruction);
        if (product && product->constant == 1) continue;
        CallSite call;
        call.function = kEverywhere;
        call.reason = Reason::kRearrangeable;
        call.name = "Arithmetic";
        add(std::move(call));
        wants_arithmetic = false;
      }
    }
  }
  return calls;
}

std::vector<Spelling> UnreliableSpellings() {
  std::vector<Spelling> all;
  for (const Suspect& row : kSuspects) all.push_back({row.name, row.opcode, row.glsl_number});
  return all;
}

bool IsRearrangeable(const Module& module, const Instruction& instruction) {
  const uint32_t id = instruction.result_id();
  return module.type(instruction.type_id()).is_double() &&
         IsArithmetic(instruction.opcode(), module.GlslNumber(instruction)) &&
         module.FindDecoration(id, spv::Decoration::NoContraction) == nullptr &&
         module.FindDecoration(id, spv::Decoration::FPFastMathMode) == nullptr &&
         !module.IsGroupDecorated(id);
}

bool CanBeUnreliable(spv::Op opcode, uint32_t glsl_number) {
  return IsArithmetic(opcode, glsl_number) || FindSuspect(opcode, glsl_number) != nullptr;
}

}  // namespace spirv_fix_f64
