#include "tests/support/inlined_size.h"

#include <map>
#include <spirv/unified1/spirv.hpp11>
#include <utility>
#include <vector>

namespace spirv_fix_f64::test {
namespace {

struct Function {
  InlinedSize size;
  // Those that `size` does not count yet.
  std::vector<uint32_t> callees;
};

InlinedSize Inline(std::map<uint32_t, Function>& functions, uint32_t id) {
  Function& function = functions.at(id);
  for (const uint32_t callee : std::exchange(function.callees, {})) {
    const InlinedSize size = Inline(functions, callee);
    function.size.instructions += size.instructions;
    function.size.blocks += size.blocks - 1;
  }
  return function.size;
}

}  // namespace

InlinedSize SizeAfterInlining(const Spirv& module) {
  using enum spv::Op;
  constexpr size_t kHeaderWords = 5;
  std::map<uint32_t, Function> functions;
  uint32_t entry = 0;
  uint32_t current = 0;
  for (size_t at = kHeaderWords; at < module.size(); at += module[at] >> spv::WordCountShift) {
    switch (spv::Op(module[at] & spv::OpCodeMask)) {
      case OpEntryPoint:
        if (entry == 0) entry = module[at + 2];
        break;
      case OpFunction:
        current = module[at + 2];
        break;
      case OpFunctionCall:
        functions[current].callees.push_back(module[at + 3]);
        break;
      case OpLabel:
        ++functions[current].size.blocks;
        break;
      case OpFunctionParameter:
      case OpFunctionEnd:
      case OpReturn:
      case OpReturnValue:
        break;
      default:
        ++functions[current].size.instructions;
    }
  }
  return Inline(functions, entry);
}

}  // namespace spirv_fix_f64::test
