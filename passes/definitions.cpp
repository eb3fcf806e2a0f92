#include "passes/definitions.h"

#include "source/opt/ir_context.h"

namespace spirv_fix_f64 {

using spvtools::opt::Instruction;

Definitions::Definitions(spvtools::opt::IRContext& context)
    : by_id_(context.module()->IdBound()), is_glsl_import_(by_id_.size()) {
  context.module()->ForEachInst([&](const Instruction* instruction) {
    const uint32_t id = instruction->result_id();
    if (id == 0 || id >= by_id_.size()) return;
    by_id_[id] = instruction;
    is_glsl_import_[id] = instruction->opcode() == spv::Op::OpExtInstImport &&
                          instruction->GetInOperand(0).AsString() == "GLSL.std.450";
  });
}

const Instruction* Definitions::Find(uint32_t id) const {
  return id < by_id_.size() ? by_id_[id] : nullptr;
}

Shape Definitions::ShapeOfType(uint32_t type) const {
  const Instruction* component = Find(type);
  uint32_t size = 1;
  if (component != nullptr && component->opcode() == spv::Op::OpTypeVector) {
    constexpr uint32_t kLargestVector = 16;
    size = component->GetSingleWordInOperand(1);
    if (size < 2 || size > kLargestVector) return {};
    component = Find(component->GetSingleWordInOperand(0));
  }
  if (component == nullptr) return {};
  const bool is_float = component->opcode() == spv::Op::OpTypeFloat;
  if (!is_float && component->opcode() != spv::Op::OpTypeInt) return {};
  return {is_float, component->GetSingleWordInOperand(0), size, component->result_id()};
}

Shape Definitions::ShapeOf(uint32_t value) const {
  const Instruction* definition = Find(value);
  return definition != nullptr ? ShapeOfType(definition->type_id()) : Shape{};
}

uint32_t Definitions::GlslNumber(const Instruction& instruction) const {
  if (instruction.opcode() != spv::Op::OpExtInst) return 0;
  const uint32_t set = instruction.GetSingleWordInOperand(0);
  return Find(set) != nullptr && is_glsl_import_[set] ? instruction.GetSingleWordInOperand(1) : 0;
}

std::vector<uint32_t> OperandsOf(const Instruction& instruction) {
  std::vector<uint32_t> operands;
  instruction.ForEachInId([&](const uint32_t* id) { operands.push_back(*id); });
  if (instruction.opcode() == spv::Op::OpExtInst) operands.erase(operands.begin());
  return operands;
}

}  // namespace spirv_fix_f64
