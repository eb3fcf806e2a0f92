#include "passes/narrowed_values.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "passes/glsl_math.h"
#include "source/opt/ir_context.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::opt::Instruction;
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

void Add(const Instruction& instruction, const Definitions& definitions, NarrowedValues& values) {
  if (!definitions.ShapeOfType(instruction.type_id()).IsFloat(32)) return;
  if (instruction.opcode() == OpFConvert) {
    if (definitions.ShapeOf(instruction.GetSingleWordInOperand(0)).IsFloat(64)) {
      values[instruction.result_id()] = {};
    }
    return;
  }
  const uint32_t number = definitions.GlslNumber(instruction);
  const auto row = FindMathRow(number);
  if (!row && std::ranges::count(kRepeatable, instruction.opcode()) == 0 &&
      std::ranges::count(kRepeatableGlsl, number) == 0) {
    return;
  }
  bool is_narrowed = false;
  std::string_view call = row ? kCatalogue[*row].name : "";
  for (const uint32_t operand : OperandsOf(instruction)) {
    if (!definitions.ShapeOf(operand).IsFloat(32)) return;
    const auto found = values.find(operand);
    if (found == values.end()) continue;
    is_narrowed = true;
    if (call.empty()) call = found->second;
  }
  if (is_narrowed) values[instruction.result_id()] = call;
}

}  // namespace

NarrowedValues FindNarrowedValues(spvtools::opt::IRContext& context,
                                  const Definitions& definitions) {
  NarrowedValues values;
  for (const spvtools::opt::Function& function : *context.module()) {
    for (const spvtools::opt::BasicBlock& block : function) {
      for (const Instruction& instruction : block) Add(instruction, definitions, values);
    }
  }
  return values;
}

}  // namespace spirv_fix_f64
