#include "ir/unused.h"

#include <unordered_map>
#include <utility>

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

class Marker {
 public:
  Marker(Module& module, const std::function<bool(const Instruction&)>& is_removable)
      : module_(module), is_unseen_(module.id_bound()) {
    Instructions* list = &roots_;
    for (Instruction* instruction : module.instructions()) {
      const uint32_t id = instruction->result_id();
      const bool can_go =
          id != 0 && id < is_unseen_.size() && !module.IsPinned(id) && is_removable(*instruction);
      if (instruction->opcode() == OpFunction) list = can_go ? &bodies_[id] : &roots_;
      if (can_go) {
        is_unseen_[id] = true;
        candidates_.push_back(instruction);
      }
      if (!can_go || instruction->opcode() == OpFunction) list->push_back(instruction);
      if (instruction->opcode() == OpFunctionEnd) list = &roots_;
    }
  }

  // Returns the removable instructions that are used.
  Instructions Mark() {
    // The list grows meanwhile. NOLINTNEXTLINE(modernize-loop-convert)
    for (size_t next = 0; next < roots_.size(); ++next) Visit(*roots_[next]);
    return std::move(marked_);
  }

  const Instructions& candidates() const { return candidates_; }
  bool IsUnused(uint32_t id) const { return id < is_unseen_.size() && is_unseen_[id]; }

 private:
  // Without recursion, since a chain of values can be as long as the module.
  void Visit(Instruction& root) {
    for (Instruction& line : root.dbg_line_insts()) Visit(line);
    // Each with the number of operands that are still to visit. Going from the last to the first
    // gives an order in which RADV needs fewer registers.
    std::vector<std::pair<Instruction*, uint32_t>> path = {{&root, root.NumOperands()}};
    while (!path.empty()) {
      auto& [instruction, left] = path.back();
      // The target of an annotation is skipped.
      if (left == (IsAnnotation(*instruction) ? 1 : 0)) {
        if (path.size() > 1) marked_.push_back(instruction);
        path.pop_back();
        continue;
      }
      const spvtools::opt::Operand& operand = instruction->GetOperand(--left);
      const uint32_t id = operand.words[0];
      if (!spvIsIdType(operand.type) || !IsUnused(id)) continue;
      is_unseen_[id] = false;
      Instruction& used = module_.definition(id);
      if (used.opcode() == OpFunction) {
        marked_.push_back(&used);
        roots_.insert(roots_.end(), bodies_[id].begin(), bodies_[id].end());
      } else if (used.opcode() == OpPhi) {
        // Its operands can come after it, and use it.
        marked_.push_back(&used);
        roots_.push_back(&used);
      } else {
        path.emplace_back(&used, used.NumOperands());
      }
    }
  }

  Module& module_;
  std::vector<bool> is_unseen_;
  Instructions candidates_;
  Instructions roots_;
  // The roots of each removable function, which count once it is called.
  std::unordered_map<uint32_t, Instructions> bodies_;
  Instructions marked_;
};

}  // namespace

Instructions RemoveUnused(Module& module,
                          const std::function<bool(const Instruction&)>& is_removable) {
  Marker marker(module, is_removable);
  Instructions kept = marker.Mark();
  for (Instruction* candidate : marker.candidates()) {
    if (marker.IsUnused(candidate->result_id())) module.Remove(*candidate);
  }
  module.ApplyEdits();
  return kept;
}

}  // namespace spirv_fix_f64
