// Gives each float on the way to a narrowed result a twin on doubles:
//   %narrow = OpFConvert %float %x
//   %root   = OpExtInst %float %glsl Sqrt %narrow
//   %result = OpFConvert %double %root
// becomes
//   %twin   = OpExtInst %double %glsl Sqrt %x
//   %result = OpCopyObject %double %twin
// The floats stay only where something else uses them.
#include "passes/widen.h"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <unordered_map>
#include <unordered_set>

#include "passes/recognise/literals.h"
#include "passes/recognise/narrowed_values.h"
#include "passes/rewriter.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

class Widener {
 public:
  Widener(Module& module, const NarrowedValues& values) : module_(module), flow_(values.flow) {
    Ids pending;
    for (const CallSite& call : values.calls) {
      pending.insert(pending.end(), call.operands.begin(), call.operands.end());
    }
    while (!pending.empty()) {
      const uint32_t id = pending.back();
      pending.pop_back();
      if (!values.widenable.contains(id) || !needed_.insert(id).second) continue;
      const Ids& inputs = flow_.nodes.at(id).inputs;
      pending.insert(pending.end(), inputs.begin(), inputs.end());
    }
  }

  void Widen(const std::vector<CallSite>& calls) {
    // A phi can name a value that comes after it, so all twins have their ids first.
    for (Instruction* instruction : module_.instructions()) {
      const uint32_t id = instruction->result_id();
      if (needed_.contains(id) || needed_.contains(flow_.VariableOf(id))) {
        twins_[id] =
            instruction->opcode() == OpFConvert ? WordOf(*instruction, 0) : module_.NewId();
      } else if (!needed_.contains(flow_.VariableOf(WrittenBy(module_, *instruction)))) {
        continue;
      }
      floats_.push_back(instruction);
    }
    for (Function& function : module_.functions()) {
      for (BasicBlock& block : function) blocks_[block.id()] = &block;
    }
    for (Instruction* narrow : floats_) AddTwin(*narrow);
    for (const CallSite& call : calls) {
      Instruction& exit = *call.result;
      exit.SetInOperands(WideOperands(exit));
      if (exit.opcode() == OpFConvert) exit.SetOpcode(OpCopyObject);
    }
    RemoveUnusedFloats();
  }

 private:
  uint32_t WideType(uint32_t id) {
    const Type type = module_.type(id);
    if (type.is_matrix()) {
      return module_.DeclareOnce(OpTypeMatrix, 0, {WideType(type.element), type.columns});
    }
    if (type.IsFloat(32)) return module_.TypeLike(type, module_.ScalarType(Scalar::kDouble));
    if (type.is_pointer()) return module_.PointerType(type.storage, WideType(type.element));
    if (type.is_array()) {
      return module_.DeclareOnce(OpTypeArray, 0, {WideType(type.element), type.length});
    }
    if (type.opcode != OpTypeStruct) return id;
    Ids members = OperandsOf(module_.definition(id));
    for (uint32_t& member : members) {
      if (module_.type(member).IsFloat(32)) member = WideType(member);
    }
    return module_.DeclareOnce(OpTypeStruct, 0, members);
  }

  // The double for a float that `user` needs at `place`.
  uint32_t Wide(uint32_t id, Instruction& place, const Instruction& user) {
    if (const auto twin = twins_.find(id); twin != twins_.end()) return twin->second;
    const Type type = module_.TypeOf(id);
    if (!type.IsFloat(32)) return id;
    const uint32_t wide_type = WideType(module_.TypeIdOf(id));
    const Instruction& definition = module_.definition(id);
    if (const auto value =
            definition.opcode() == OpConstant ? UniformValue(module_, id) : std::nullopt) {
      const double meant = MeaningOfFloat(*value).value_or(*value);
      return module_.Constant(Scalar::kDouble, std::bit_cast<uint64_t>(meant));
    }
    if (definition.opcode() == OpConstantComposite &&
        std::ranges::all_of(OperandsOf(definition), [&](uint32_t part) {
          return module_.definition(part).opcode() == OpConstant;
        })) {
      Ids parts = OperandsOf(definition);
      for (uint32_t& part : parts) part = Wide(part, place, user);
      return module_.DeclareOnce(OpConstantComposite, wide_type, parts);
    }
    Rewriter rewriter(module_, place, user);
    if (!type.is_matrix()) return rewriter.Add(OpFConvert, wide_type, Ids{id});
    Ids columns;
    for (uint32_t i = 0; i < type.columns; ++i) {
      const uint32_t column = rewriter.Add(OpCompositeExtract, type.element, Ids{id, i});
      columns.push_back(Wide(column, place, user));
    }
    return rewriter.Add(OpCompositeConstruct, wide_type, columns);
  }

  // The last place for an instruction in a block.
  Instruction& EndOf(uint32_t label) const {
    const auto found = blocks_.find(label);
    if (found == blocks_.end() || found->second->begin() == found->second->end()) {
      throw std::runtime_error("invalid SPIR-V: a phi names no block");
    }
    Instruction* merge = found->second->GetMergeInst();
    return merge != nullptr ? *merge : *found->second->tail();
  }

  Operands WideOperands(Instruction& user) {
    Operands operands;
    for (uint32_t i = 0; i < user.NumInOperands(); ++i) {
      spvtools::opt::Operand& operand = operands.emplace_back(user.GetInOperand(i));
      const bool is_phi = user.opcode() == OpPhi;
      if (!spvIsInIdType(operand.type) || (is_phi && i % 2 == 1)) continue;
      operand.words[0] = Wide(operand.words[0], is_phi ? EndOf(WordOf(user, i + 1)) : user, user);
    }
    return operands;
  }

  void AddTwin(Instruction& narrow) {
    if (narrow.opcode() == OpFConvert) return;
    Rewriter rewriter(module_, narrow, narrow);
    const uint32_t type = narrow.type_id() == 0 ? 0 : WideType(narrow.type_id());
    const uint32_t twin = type == 0 ? 0 : twins_.at(narrow.result_id());
    if (const auto log = AsLog10(module_, narrow)) {
      const uint32_t value = rewriter.Call(MathFunction::kLog10, Wide(log->x, narrow, narrow));
      rewriter.Add(OpCopyObject, type, IdOperands({rewriter.Times(value, log->multiple)}), twin);
    } else {
      rewriter.Add(narrow.opcode(), type, WideOperands(narrow), twin);
    }
    if (twin != 0) new_values_.push_back(module_.Find(twin));
  }

  // A store is used if its variable is.
  void RemoveUnusedFloats() {
    std::unordered_set<const Instruction*> unused(floats_.begin(), floats_.end());
    // The Log2 of a log10 has a twin that nothing may use.
    std::ranges::copy_if(new_values_, std::inserter(unused, unused.end()),
                         [](const Instruction* twin) { return twin->opcode() == OpExtInst; });
    std::unordered_map<uint32_t, Instructions> writers;
    Instructions used;
    for (Instruction* instruction : module_.instructions()) {
      const uint32_t written = WrittenBy(module_, *instruction);
      const uint32_t variable = flow_.VariableOf(written);
      if (needed_.contains(variable)) writers[variable].push_back(instruction);
      if ((written != 0 && !needed_.contains(variable)) ||
          module_.IsPinned(instruction->result_id())) {
        unused.erase(instruction);
      }
      if (!unused.contains(instruction) && !IsAnnotation(*instruction)) used.push_back(instruction);
    }
    const auto use = [&](Instruction* instruction) {
      if (unused.erase(instruction) != 0) used.push_back(instruction);
    };
    while (!used.empty()) {
      const Instruction* user = used.back();
      used.pop_back();
      user->ForEachInId([&](const uint32_t* id) { use(module_.Find(*id)); });
      if (const auto found = writers.find(user->result_id()); found != writers.end()) {
        std::ranges::for_each(found->second, use);
      }
    }
    for (Instruction* instruction : module_.instructions()) {
      if (unused.contains(instruction)) module_.Remove(*instruction);
    }
    module_.ApplyEdits();
  }

  Module& module_;
  const FloatFlow& flow_;
  // The nodes that get twins.
  std::unordered_set<uint32_t> needed_;
  // Their instructions, with the pointers into the variables and the stores, in the module's order.
  Instructions floats_;
  std::unordered_map<uint32_t, uint32_t> twins_;
  Instructions new_values_;
  std::unordered_map<uint32_t, BasicBlock*> blocks_;
};

}  // namespace

bool Widen(Module& module, const Request& request) {
  NarrowedValues values = FindNarrowedValues(module, ProducerOf(module));
  std::erase_if(values.calls, [&](const CallSite& call) { return !IsSelected(call, request); });
  if (values.calls.empty()) return false;
  Widener(module, values).Widen(values.calls);
  return true;
}

}  // namespace spirv_fix_f64
