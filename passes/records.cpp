#include "passes/records.h"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "ir/emitter.h"
#include "ir/purity.h"
#include "ir/unused.h"
#include "passes/recognise/restricted.h"
#include "passes/recognise/unreliable.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

// A record's function, value and tag come before the operands.
constexpr uint32_t kFirstOperand = 3;
constexpr uint32_t kMostOperands = 3;

struct Recorded {
  Spelling spelling;
  uint32_t operand_count;
  bool needs_equal_bits;
};

// The bits of a normal double, 62 of them a hash (FNV-1a), so that no other program has it by
// chance. Modules keep these, so a change here makes later releases miss their records.
uint64_t TagOf(std::string_view name, uint32_t operand_count, bool needs_equal_bits) {
  const std::string text = "spirv-fix-f64 " + std::string(name) + " " +
                           std::to_string(operand_count) + (needs_equal_bits ? " precise" : "");
  uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : text) hash = (hash ^ static_cast<uint8_t>(letter)) * 0x100000001b3;
  constexpr uint64_t kTopOfExponent = uint64_t{1} << 62;
  return (hash & ~kTopOfExponent) | kTopOfExponent >> 1;
}

const Recorded* FindByTag(uint64_t tag) {
  static const auto kByTag = [] {
    std::unordered_map<uint64_t, Recorded> by_tag;
    for (const auto list : {RestrictedSpellings, UnreliableSpellings}) {
      for (const Spelling& spelling : list()) {
        for (uint32_t count = 1; count <= kMostOperands; ++count) {
          for (const bool needs_equal_bits : {false, true}) {
            by_tag[TagOf(spelling.name, count, needs_equal_bits)] = {spelling, count,
                                                                     needs_equal_bits};
          }
        }
      }
    }
    return by_tag;
  }();
  const auto found = kByTag.find(tag);
  return found == kByTag.end() ? nullptr : &found->second;
}

// Narrower numbers may be limited to loads, stores and conversions.
bool CanBeParameter(const Type& type) {
  return type.opcode != OpTypePointer && type.opcode != OpTypeUntypedPointerKHR &&
         type.width != 8 && type.width != 16;
}

bool IsDraft(const Instruction& instruction) {
  return instruction.opcode() == OpCopyObject && instruction.NumInOperands() > 1 &&
         instruction.GetInOperand(1).type == SPV_OPERAND_TYPE_ID;
}

// The pure functions that return their first parameter.
std::unordered_set<uint32_t> FindIdentities(const Module& module, const Purity& purity) {
  std::unordered_set<uint32_t> identities;
  for (const Function& function : module.functions()) {
    Ids parameters;
    function.ForEachParam(
        [&](const Instruction* parameter) { parameters.push_back(parameter->result_id()); });
    if (!parameters.empty() && module.OnlyReturnValue(function.result_id()) == parameters[0] &&
        purity.IsPure(function.DefInst())) {
      identities.insert(function.result_id());
    }
  }
  return identities;
}

// What a call of such a function records, or null.
const Recorded* ReadRecord(const Module& module, const Instruction& call) {
  if (call.NumInOperands() <= kFirstOperand) return nullptr;
  const Instruction* tag = module.Find(WordOf(call, kFirstOperand - 1));
  if (tag == nullptr || tag->opcode() != OpConstant || tag->GetInOperand(0).words.size() != 2) {
    return nullptr;
  }
  const Recorded* recorded = FindByTag(tag->GetInOperand(0).AsLiteralUint64());
  // An optimizer may have dropped the parameters that are not used.
  const bool is_whole =
      recorded != nullptr && call.NumInOperands() == kFirstOperand + recorded->operand_count;
  return is_whole ? recorded : nullptr;
}

void Restore(Module& module, Instruction& call, const Spelling& spelling) {
  Ids operands = OperandsOf(call);
  operands.erase(operands.begin(), operands.begin() + kFirstOperand);
  if (spelling.opcode == OpExtInst) {
    operands.insert(operands.begin(), {module.GlslImport(), spelling.glsl_number});
  }
  call.SetOpcode(spelling.opcode);
  call.SetInOperands(TypedOperands(spelling.opcode, operands));
}

// The repair put it on all arithmetic. It means nothing to software doubles, but would pass for the
// programmer's wish for equal bits.
void RemoveNoContraction(Module& module) {
  for (Instruction* annotation : module.decorations()) {
    if (DecorationOf(*annotation) == spv::Decoration::NoContraction &&
        module.TypeOf(WordOf(*annotation, 0)).is_double()) {
      module.Remove(*annotation);
    }
  }
}

}  // namespace

bool CanBeRecorded(const Module& module, const CallSite& call) {
  const uint32_t id = call.result->result_id();
  const auto fits = [&](uint32_t value) { return CanBeParameter(module.TypeOf(value)); };
  return !std::holds_alternative<BitFunction>(call.function) && fits(id) &&
         std::ranges::all_of(call.operands, fits) && !module.IsGroupDecorated(id) &&
         module.FindDecoration(id, spv::Decoration::FPRoundingMode) == nullptr;
}

void RepairWithRecord(Module& module, const Request& request, const CallSite& call,
                      const std::function<void()>& repair) {
  Instruction& site = *call.result;
  const Ids operands = OperandsOf(site);
  const bool can_be_recorded = CanBeRecorded(module, call);
  repair();
  if (!can_be_recorded || site.opcode() != OpCopyObject) return;
  const uint64_t tag =
      TagOf(call.name, static_cast<uint32_t>(operands.size()), request.needs_equal_bits);
  Ids arguments = {WordOf(site, 0), module.Constant(Scalar::kDouble, tag)};
  arguments.insert(arguments.end(), operands.begin(), operands.end());
  site.SetInOperands(IdOperands(arguments));
}

void FinishRecords(Module& module) {
  Instructions drafts = module.instructions();
  std::erase_if(drafts, [](const Instruction* instruction) { return !IsDraft(*instruction); });
  if (drafts.empty()) return;
  Emitter emitter(module);
  for (Instruction* draft : drafts) {
    Ids operands = OperandsOf(*draft);
    Ids types = operands;
    for (uint32_t& id : types) id = module.TypeIdOf(id);
    const uint32_t function =
        emitter.SharedFunction(emitter.FunctionKey(types), types, draft->type_id(),
                               [](const Ids& parameters) { return Ids{parameters[0]}; });
    operands.insert(operands.begin(), function);
    draft->SetOpcode(OpFunctionCall);
    draft->SetInOperands(IdOperands(operands));
  }
  emitter.Finish();
}

void DropRecords(Module& module, const std::function<bool(const Type&)>& changes) {
  const std::unordered_set<uint32_t> identities = FindIdentities(module, Purity(module));
  for (Instruction* call : module.instructions()) {
    if (call->opcode() != OpFunctionCall || !identities.contains(WordOf(*call, 0))) continue;
    const auto is_changed = [&](uint32_t id) { return changes(module.TypeOf(id)); };
    if (ReadRecord(module, *call) != nullptr &&
        std::ranges::any_of(OperandsOf(*call), is_changed)) {
      TurnIntoCopy(*call, WordOf(*call, 1));
    }
  }
}

bool RestoreRecorded(Module& module, Request& request) {
  const Purity purity(module);
  const std::unordered_set<uint32_t> identities = FindIdentities(module, purity);
  if (identities.empty()) return false;
  bool changed = false;
  bool needs_equal_bits = false;
  for (Instruction* call : module.instructions()) {
    if (call->opcode() != OpFunctionCall || !identities.contains(WordOf(*call, 0))) continue;
    const Recorded* recorded = ReadRecord(module, *call);
    if (recorded == nullptr) continue;
    Restore(module, *call, recorded->spelling);
    needs_equal_bits |= recorded->needs_equal_bits;
    changed = true;
  }
  if (!changed) return false;

  RemoveNoContraction(module);
  RemoveUnused(module, [&](const Instruction& instruction) {
    // A decoration may export a function.
    return purity.IsPure(instruction) &&
           (instruction.opcode() != OpFunction || !module.IsDecorated(instruction.result_id()));
  });
  request.AdaptTo(module);
  request.needs_equal_bits |= needs_equal_bits;
  return true;
}

}  // namespace spirv_fix_f64
