// Replaces
//   %pointer = OpPtrAccessChain %type %base %count %index
// with
//   %bytes = OpBitcast %to_stride %base
//   %stepped = OpPtrAccessChain %to_stride %bytes %count
//   %element = OpBitcast %type_of_base %stepped
//   %pointer = OpAccessChain %type %element %index
#include "metal/steps.h"

#include <map>

#include "ir/buffer_types.h"
#include "ir/code.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;
using spv::Decoration;

uint32_t StrideOf(const Module& module, uint32_t pointer) {
  return module.DecorationValue(module.TypeIdOf(pointer), Decoration::ArrayStride);
}

bool IsSizeInMetal(const Type& type, uint32_t size) {
  return (type.is_scalar() || type.opcode == OpTypeVector) && type.rows != 3 &&
         type.rows * type.width / 8 == size;
}

uint32_t DeclareBytes(Module& module, uint32_t count) {
  const uint32_t byte = module.DeclareOnce(OpTypeInt, 0, {8, 0});
  const uint32_t array = module.Declare(OpTypeArray, 0, {byte, module.WordConstant(count)});
  module.Decorate(array, Decoration::ArrayStride, 1);
  const uint32_t holder = module.Declare(OpTypeStruct, 0, {array});
  module.Decorate(holder, Decoration::Offset, 0, 0);
  return holder;
}

// A count of 64 bits wraps to the same address either way.
void MakeCountSigned(Module& module, const Site& site) {
  const uint32_t count = WordOf(*site.instruction, 1);
  const uint32_t width = module.TypeOf(count).width;
  const uint32_t type = width == 64 ? 0 : module.DeclareOnce(OpTypeInt, 0, {width, 1});
  if (type == 0 || type == module.TypeIdOf(count)) return;
  site.instruction->SetInOperand(1, {Code(module, site).Add(OpBitcast, type, {count})});
}

void StepOver(Module& module, const Site& site, uint32_t bytes) {
  Instruction& chain = *site.instruction;
  Code code(module, site);
  const uint32_t base = WordOf(chain, 0);
  const uint32_t type = module.PointerType(module.TypeOf(base).storage, bytes);
  const uint32_t stepped =
      code.Add(OpPtrAccessChain, type, {code.Add(OpBitcast, type, {base}), WordOf(chain, 1)});
  chain.RemoveInOperand(1);
  const bool goes_on = chain.NumInOperands() > 1;
  chain.SetOpcode(goes_on ? OpAccessChain : OpBitcast);
  chain.SetInOperand(0,
                     {goes_on ? code.Add(OpBitcast, module.TypeIdOf(base), {stepped}) : stepped});
}

}  // namespace

void StepByStrides(Module& module) {
  std::map<uint32_t, uint32_t> bytes_by_count;
  const auto is_step = [](const Instruction& other) { return FirstIndexOf(other) == 2; };
  for (const Site& site : FindSites(module, is_step)) {
    MakeCountSigned(module, site);
    const uint32_t base = WordOf(*site.instruction, 0);
    const Type& pointer = module.TypeOf(base);
    const uint32_t stride = StrideOf(module, base);
    if (stride == 0 || !PointsIntoBuffer(pointer) ||
        IsSizeInMetal(module.type(pointer.element), stride)) {
      continue;
    }
    uint32_t& bytes = bytes_by_count[stride];
    if (bytes == 0) bytes = DeclareBytes(module, stride);
    StepOver(module, site, bytes);
  }
}

}  // namespace spirv_fix_f64
