// Replaces
//   %sum    = OpFAdd %double %x %one
//   %result = OpExtInst %double %glsl Log %sum
// with
//   %value  = OpExtInst %double %glsl Log1p %x
//   %result = OpCopyObject %double %value
// where Log1p is a number of our own, which never leaves the passes.
#include "passes/restore.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <unordered_set>

#include "ir/unused.h"
#include "passes/recognise/expansions.h"
#include "passes/recognise/literals.h"
#include "passes/recognise/not_equal.h"
#include "passes/rewriter.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

bool IsPartOfFormula(const Module& module, const Instruction& instruction) {
  constexpr spv::Op kOpcodes[] = {OpFAdd,
                                  OpFSub,
                                  OpFMul,
                                  OpFDiv,
                                  OpFMod,
                                  OpFNegate,
                                  OpVectorTimesScalar,
                                  OpCompositeConstruct,
                                  OpFOrdLessThan,
                                  OpFOrdEqual,
                                  OpIsInf,
                                  OpLogicalAnd,
                                  OpLogicalOr,
                                  OpSelect,
                                  OpPhi,
                                  OpConvertSToF,
                                  OpConvertUToF};
  constexpr uint32_t kNumbers[] = {GLSLstd450FAbs, GLSLstd450Fma, GLSLstd450FMax, GLSLstd450FMin,
                                   GLSLstd450Sqrt, GLSLstd450Exp, GLSLstd450Log,  GLSLstd450Pow};
  return std::ranges::count(kOpcodes, instruction.opcode()) != 0 ||
         std::ranges::count(kNumbers, module.GlslNumber(instruction)) != 0;
}

// Removes the arithmetic that led to the `abandoned` values, unless something else uses it.
void RemoveFormulas(Module& module, Ids abandoned) {
  std::unordered_set<uint32_t> parts;
  while (!abandoned.empty()) {
    const Instruction* part = module.Find(abandoned.back());
    abandoned.pop_back();
    if (part == nullptr || !IsPartOfFormula(module, *part)) continue;
    if (!parts.insert(part->result_id()).second) continue;
    for (const uint32_t operand : OperandsOf(*part)) abandoned.push_back(operand);
  }
  RemoveUnused(module, [&](const Instruction& part) { return parts.contains(part.result_id()); });
}

uint32_t EmitMeaning(Module& module, const Expansion& expansion) {
  const CallSite& call = expansion.call;
  const uint32_t type = call.result->type_id();
  Rewriter rewriter(module, *call.result, *call.result);
  if (expansion.shape == Expansion::Shape::kCallOfTwo) {
    uint32_t y = call.operands[1];
    if (module.TypeOf(y).is_integer()) y = rewriter.Add(OpConvertSToF, type, Ids{y});
    return rewriter.Call(std::get<MathFunction>(call.function), call.operands[0], y);
  }
  uint32_t x =
      call.operands.size() == 1 ? call.operands[0] : rewriter.Add(OpFMul, type, call.operands);
  x = rewriter.Times(x, expansion.argument_scale);
  if (expansion.shape == Expansion::Shape::kQuotient) {
    return rewriter.Add(OpFDiv, type, Ids{rewriter.Splat(type, expansion.scale), x});
  }
  if (expansion.shape == Expansion::Shape::kCall) {
    x = rewriter.Call(std::get<MathFunction>(call.function), x);
  }
  return rewriter.Times(x, expansion.scale);
}

// So that `phi` can become another instruction.
void MoveAfterOtherPhis(Instruction& phi, BasicBlock& block) {
  Instruction* last = &phi;
  for (Instruction& instruction : block) {
    if (instruction.opcode() == OpPhi) last = &instruction;
  }
  if (last != &phi) phi.InsertAfter(last);
}

// The x of x * 1.0, or null.
const Instruction* WithoutUnitFactor(const Module& module, uint32_t id) {
  const Instruction* definition = module.Find(id);
  const auto product = definition != nullptr ? AsProduct(module, *definition) : std::nullopt;
  return product && product->constant == 1 ? module.Find(product->value) : nullptr;
}

// Returns the value that the call no longer uses, or 0.
uint32_t RestoreArgument(Module& module, Instruction& call, uint32_t index) {
  const uint32_t argument = WordOf(call, index);
  if (const Instruction* x = WithoutUnitFactor(module, argument)) {
    call.SetInOperand(index, {x->result_id()});
    return argument;
  }
  // As in pow(x, n), with an integer n.
  Instruction* conversion = module.Find(argument);
  if (conversion == nullptr || conversion->opcode() != OpFConvert) return 0;
  const uint32_t product = WordOf(*conversion, 0);
  const Instruction* n = WithoutUnitFactor(module, product);
  if (n == nullptr || (n->opcode() != OpConvertSToF && n->opcode() != OpConvertUToF)) return 0;
  conversion->SetOpcode(n->opcode());
  conversion->SetInOperand(0, {WordOf(*n, 0)});
  return product;
}

}  // namespace

bool RestoreCalls(Module& module, const Request& request) {
  Ids abandoned;
  for (const Expansion& expansion : FindExpansions(module, ProducerOf(module))) {
    if (!IsSelected(expansion.call, request)) continue;
    Instruction& result = *expansion.call.result;
    for (const uint32_t operand : OperandsOf(result)) abandoned.push_back(operand);
    if (result.opcode() == OpPhi) MoveAfterOtherPhis(result, *expansion.call.block);
    TurnIntoCopy(result, EmitMeaning(module, expansion));
  }
  if (abandoned.empty()) return false;
  RemoveFormulas(module, std::move(abandoned));
  return true;
}

bool RestoreArguments(Module& module) {
  Ids abandoned;
  for (Instruction* call : module.instructions()) {
    const uint32_t number = module.GlslNumber(*call);
    if (number < GLSLstd450Radians || number > GLSLstd450Log2 ||
        !module.type(call->type_id()).is_double()) {
      continue;
    }
    for (uint32_t index = 2; index < call->NumInOperands(); ++index) {
      // glslang expands a macro again for each one that it stands in.
      while (const uint32_t id = RestoreArgument(module, *call, index)) abandoned.push_back(id);
    }
  }
  if (abandoned.empty()) return false;
  RemoveFormulas(module, std::move(abandoned));
  return true;
}

bool RestoreRemainders(Module& module) {
  if (ProducerOf(module) != Producer::kGlslangHlsl) return false;
  bool changed = false;
  for (Instruction* instruction : module.instructions()) {
    if (instruction->opcode() != OpFMod || !module.type(instruction->type_id()).is_double())
      continue;
    instruction->SetOpcode(OpFRem);
    changed = true;
  }
  return changed;
}

bool RestoreNotEquals(Module& module) {
  const std::vector<CallSite> calls = FindOrderedNotEquals(module, ProducerOf(module));
  for (const CallSite& call : calls) call.result->SetOpcode(OpFUnordNotEqual);
  return !calls.empty();
}

}  // namespace spirv_fix_f64
