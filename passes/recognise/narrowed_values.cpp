#include "passes/recognise/narrowed_values.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

constexpr spv::Op kRepeatable[] = {OpFNegate,
                                   OpFAdd,
                                   OpFSub,
                                   OpFMul,
                                   OpFDiv,
                                   OpVectorTimesScalar,
                                   OpCompositeConstruct,
                                   OpCompositeExtract,
                                   OpVectorShuffle};
constexpr uint32_t kRepeatableGlsl[] = {GLSLstd450FAbs, GLSLstd450Sqrt, GLSLstd450InverseSqrt,
                                        GLSLstd450Fma};

bool IsFloats(const Type& type) { return type.IsFloat(32) && !type.is_matrix(); }

void Add(const Module& module, const Instruction& instruction, NarrowedValues& values) {
  if (!IsFloats(module.type(instruction.type_id()))) return;
  if (instruction.opcode() == OpFConvert) {
    if (module.TypeOf(WordOf(instruction, 0)).is_double())
      values[instruction.result_id()] = nullptr;
    return;
  }
  const uint32_t number = module.GlslNumber(instruction);
  const Restricted* math = FindRestricted(instruction.opcode(), number);
  if (math != nullptr && !std::holds_alternative<MathFunction>(math->function)) return;
  if (math == nullptr && std::ranges::count(kRepeatable, instruction.opcode()) == 0 &&
      std::ranges::count(kRepeatableGlsl, number) == 0) {
    return;
  }
  bool is_narrowed = false;
  for (const uint32_t operand : OperandsOf(instruction)) {
    if (!IsFloats(module.TypeOf(operand))) return;
    const auto found = values.find(operand);
    if (found == values.end()) continue;
    is_narrowed = true;
    if (math == nullptr) math = found->second;
  }
  if (is_narrowed) values[instruction.result_id()] = math;
}

}  // namespace

NarrowedValues FindNarrowedValues(const Module& module) {
  NarrowedValues values;
  for (const Function& function : module.functions()) {
    for (const BasicBlock& block : function) {
      for (const Instruction& instruction : block) Add(module, instruction, values);
    }
  }
  return values;
}

}  // namespace spirv_fix_f64
