#include "driver/structure.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "driver/environment.h"
#include "driver/messages.h"
#include "source/opcode.h"
#include "source/operand.h"

namespace spirv_fix_f64 {
namespace {

// SPIRV-Tools walks a type by recursion, and visits a member type again at each use. These keep
// its stack and its time in bounds.
constexpr uint32_t kMaxTypeDepth = 255;
constexpr uint32_t kMaxTypeNodes = 1'000'000;

class IdChecker {
 public:
  explicit IdChecker(uint32_t bound) : ids_(bound) {}

  bool Visit(const spv_parsed_instruction_t& instruction) {
    const auto opcode = static_cast<spv::Op>(instruction.opcode);
    const bool is_type = spvOpcodeGeneratesType(opcode) != 0;
    // A forward reference among these would make a cycle.
    const bool needs_earlier_operands = is_type || spvOpcodeIsConstant(opcode) != 0;
    for (const auto& operand : std::span(instruction.operands, instruction.num_operands)) {
      if (!spvIsIdType(operand.type)) continue;
      const uint32_t id = instruction.words[operand.offset];
      if (id >= ids_.size()) return Fail(id, "is past the id bound");
      if (operand.type == SPV_OPERAND_TYPE_RESULT_ID) continue;
      Id& state = ids_[id];
      state.used = true;
      state.forward_pointer |= opcode == spv::Op::OpTypeForwardPointer;
      if (operand.type == SPV_OPERAND_TYPE_TYPE_ID && !state.type) return Fail(id, "is not a type");
      if (needs_earlier_operands && !state.defined && !state.forward_pointer) {
        return Fail(id, "is used before its definition");
      }
    }
    if (instruction.result_id == 0) return true;
    Id& result = ids_[instruction.result_id];
    result.defined = true;
    result.type = is_type;
    if (is_type && !MeasureType(instruction)) return false;
    const bool is_pointer =
        opcode == spv::Op::OpTypePointer || opcode == spv::Op::OpTypeUntypedPointerKHR;
    return !result.forward_pointer || is_pointer ||
           Fail(instruction.result_id, "is not the pointer type that was announced");
  }

  void Finish() {
    const auto missing = std::ranges::find_if(ids_, [](Id id) { return id.used && !id.defined; });
    if (missing != ids_.end()) Fail(missing - ids_.begin(), "is never defined");
  }

  const std::string& error() const { return error_; }

 private:
  struct Id {
    bool used : 1, defined : 1, type : 1, forward_pointer : 1;
  };

  struct Shape {
    uint32_t depth = 0;
    uint64_t nodes = 0;
  };

  bool MeasureType(const spv_parsed_instruction_t& type) {
    Shape shape = {.depth = 1, .nodes = 1};
    for (const auto& operand : std::span(type.operands, type.num_operands)) {
      if (operand.type != SPV_OPERAND_TYPE_ID) continue;
      const Shape part = shapes_[type.words[operand.offset]];
      shape = {std::max(shape.depth, part.depth + 1), shape.nodes + part.nodes};
    }
    shapes_[type.result_id] = shape;
    return (shape.depth <= kMaxTypeDepth && shape.nodes <= kMaxTypeNodes) ||
           Fail(type.result_id, "is a type past the limits of " + std::to_string(kMaxTypeDepth) +
                                    " levels and " + std::to_string(kMaxTypeNodes) + " members");
  }

  bool Fail(size_t id, const std::string& fault) {
    error_ = "%" + std::to_string(id) + " " + fault;
    return false;
  }

  std::vector<Id> ids_;
  std::unordered_map<uint32_t, Shape> shapes_;
  std::string error_;
};

}  // namespace

std::string FindStructuralError(Words module) {
  Messages messages;
  spvtools::Context context(kNewestEnvironment);
  context.SetMessageConsumer(messages.Consumer());
  IdChecker checker(module[kBoundWord]);
  const auto visit = [](void* self, const spv_parsed_instruction_t* instruction) {
    return static_cast<IdChecker*>(self)->Visit(*instruction) ? SPV_SUCCESS : SPV_ERROR_INVALID_ID;
  };
  if (spvBinaryParse(context.CContext(), &checker, module.data(), module.size(), nullptr, visit,
                     nullptr) == SPV_SUCCESS) {
    checker.Finish();
    return checker.error();
  }
  if (!checker.error().empty()) return checker.error();
  return messages.error.empty() ? "it cannot be parsed" : messages.error;
}

}  // namespace spirv_fix_f64
