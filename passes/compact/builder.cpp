#include "passes/compact/builder.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "passes/compact/leaves.h"

namespace spirv_fix_f64::compact {

using enum spv::Op;

uint32_t Builder::Add(spv::Op opcode, uint32_t type, const Ids& operands) {
  return Append(module_, code(), opcode, type, operands);
}

uint32_t Builder::WithConstant(spv::Op opcode, uint32_t word, uint32_t constant) {
  return Add(opcode, module_.WordType(), {word, module_.WordConstant(constant)});
}

uint32_t Builder::Compare(spv::Op opcode, uint32_t word, uint32_t constant) {
  const uint32_t type = module_.ScalarType(Scalar::kBool);
  return Add(opcode, type, {word, module_.WordConstant(constant)});
}

uint32_t Builder::NewVariable(uint32_t type) {
  constexpr spv::StorageClass kStorage = spv::StorageClass::Function;
  return Append(module_, variables_, OpVariable, module_.PointerType(kStorage, type),
                {static_cast<uint32_t>(kStorage)});
}

uint32_t Builder::Load(uint32_t pointer) {
  return Add(OpLoad, module_.TypeOf(pointer).element, {pointer});
}

void Builder::AdoptVariables(Code variables) {
  std::ranges::move(variables, std::back_inserter(variables_));
}

void Builder::StartBlock(uint32_t label) {
  blocks_.emplace_back().push_back(module_.Make(OpLabel, 0, label, {}));
}

void Builder::BranchTo(uint32_t label) {
  if (!code().back()->IsBlockTerminator()) Add(OpBranch, 0, {label});
}

void Builder::If(uint32_t condition, const Body& then_body, const Body& else_body) {
  const uint32_t merge = module_.NewId();
  const uint32_t then_label = module_.NewId();
  const uint32_t else_label = else_body ? module_.NewId() : merge;
  Add(OpSelectionMerge, 0, {merge, static_cast<uint32_t>(spv::SelectionControlMask::DontFlatten)});
  Add(OpBranchConditional, 0, {condition, then_label, else_label});
  StartBlock(then_label);
  then_body();
  BranchTo(merge);
  if (else_body) {
    StartBlock(else_label);
    else_body();
    BranchTo(merge);
  }
  StartBlock(merge);
}

void Builder::While(const std::function<uint32_t()>& holds, const Body& body) {
  const uint32_t header = module_.NewId();
  const uint32_t test = module_.NewId();
  const uint32_t rest = module_.NewId();
  const uint32_t repeat = module_.NewId();
  const uint32_t merge = module_.NewId();
  BranchTo(header);
  StartBlock(header);
  Add(OpLoopMerge, 0, {merge, repeat, static_cast<uint32_t>(spv::LoopControlMask::DontUnroll)});
  BranchTo(test);
  StartBlock(test);
  Add(OpBranchConditional, 0, {holds(), rest, merge});
  StartBlock(rest);
  if (body) body();
  BranchTo(repeat);
  StartBlock(repeat);
  BranchTo(header);
  StartBlock(merge);
}

void Builder::Choose(uint32_t key, std::span<const uint32_t> starts,
                     const std::function<void(size_t)>& body, size_t first) {
  if (starts.size() == 1) return body(first);
  const size_t half = starts.size() / 2;
  If(
      Compare(OpULessThan, key, starts[half]),
      [&] { Choose(key, starts.first(half), body, first); },
      [&] { Choose(key, starts.subspan(half), body, first + half); });
}

std::vector<std::unique_ptr<BasicBlock>> Builder::Install(Function& function) {
  std::vector<std::unique_ptr<BasicBlock>> old;
  // SPIRV-Tools' iterator hides the pointers that own the blocks.
  std::move(function.begin().Get(), function.end().Get(), std::back_inserter(old));
  for (auto block = function.end(); block != function.begin();) block = (--block).Erase();

  Code& entry = blocks_.front();
  entry.insert(entry.begin() + 1, std::make_move_iterator(variables_.begin()),
               std::make_move_iterator(variables_.end()));
  for (Code& code : blocks_) {
    auto block = std::make_unique<BasicBlock>(std::move(code.front()));
    for (size_t i = 1; i < code.size(); ++i) block->AddInstruction(std::move(code[i]));
    function.AddBasicBlock(std::move(block));
  }
  return old;
}

}  // namespace spirv_fix_f64::compact
