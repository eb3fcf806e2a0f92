// Writes the blocks of a function, with structured control flow and no phis.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "passes/compact/program.h"

namespace spirv_fix_f64::compact {

class Builder {
 public:
  using Body = std::function<void()>;

  explicit Builder(Module& module) : module_(module) { StartBlock(module.NewId()); }

  // The end of the latest block.
  Code& code() { return blocks_.back(); }
  uint32_t Add(spv::Op opcode, uint32_t type, const Ids& operands);
  // An operation on a word and a constant.
  uint32_t WithConstant(spv::Op opcode, uint32_t word, uint32_t constant);
  uint32_t Compare(spv::Op opcode, uint32_t word, uint32_t constant);
  uint32_t NewVariable(uint32_t type);
  uint32_t Load(uint32_t pointer);
  void Store(uint32_t pointer, uint32_t value) { Add(spv::Op::OpStore, 0, {pointer, value}); }
  void AdoptVariables(Code variables);

  void If(uint32_t condition, const Body& then_body, const Body& else_body = {});
  // Runs `body` for as long as `holds` gives true. That may have control flow of its own.
  void While(const std::function<uint32_t()>& holds, const Body& body = {});
  // Runs `body(i)` for the last i whose entry in `starts` is at most `key`. It is a tree of ifs:
  // Mesa tries the cases of a switch one by one, and SwiftShader crashes on a long one.
  void Choose(uint32_t key, std::span<const uint32_t> starts,
              const std::function<void(size_t)>& body, size_t first = 0);

  // These take the place of the function's blocks, which it returns.
  std::vector<std::unique_ptr<BasicBlock>> Install(Function& function);

 private:
  void StartBlock(uint32_t label);
  // Unless the block has ended already.
  void BranchTo(uint32_t label);

  Module& module_;
  Code variables_;
  // Each begins with its label.
  std::vector<Code> blocks_;
};

}  // namespace spirv_fix_f64::compact
