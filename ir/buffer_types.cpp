#include "ir/buffer_types.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "ir/code.h"

namespace spirv_fix_f64 {

bool IsLayout(const Instruction& annotation) {
  using enum spv::Decoration;
  constexpr spv::Decoration kLayout[] = {Offset, ArrayStride, MatrixStride, RowMajor, ColMajor};
  return std::ranges::find(kLayout, DecorationOf(annotation)) != std::end(kLayout);
}

bool PointsIntoSharedMemory(const Type& pointer) {
  return PointsIntoBuffer(pointer) || pointer.storage == spv::StorageClass::Workgroup;
}

bool PointsIntoBuffer(const Type& pointer) {
  using enum spv::StorageClass;
  return pointer.storage == Uniform || pointer.storage == StorageBuffer ||
         pointer.storage == PushConstant || pointer.storage == PhysicalStorageBuffer;
}

Ids Pointees(const Module& module, bool (*is_wanted)(const Type&)) {
  Ids pointees;
  for (const Instruction* global : module.globals()) {
    const Type& type = module.type(global->result_id());
    if (is_wanted(type)) pointees.push_back(type.element);
  }
  return pointees;
}

std::set<uint32_t> AggregatesIn(const Module& module, Ids types) {
  std::set<uint32_t> found;
  while (!types.empty()) {
    const uint32_t id = types.back();
    types.pop_back();
    if (!IsAggregate(module.type(id)) || !found.insert(id).second) continue;
    for (const uint32_t part : OperandsOf(module.definition(id))) types.push_back(part);
  }
  return found;
}

std::string FindOverlappingWorkgroupBlocks(const Module& module,
                                           const std::function<uint64_t(uint32_t)>& size_of) {
  // Where each begins and ends.
  std::vector<std::tuple<uint64_t, uint64_t, uint32_t>> blocks;
  for (const Instruction* global : module.globals()) {
    const Type& pointer = module.type(global->type_id());
    const uint32_t type = pointer.element;
    if (global->opcode() != spv::Op::OpVariable ||
        pointer.storage != spv::StorageClass::Workgroup ||
        module.FindDecoration(type, spv::Decoration::Block) == nullptr) {
      continue;
    }
    uint32_t begin = UINT32_MAX;
    for (uint32_t i = 0; i < module.definition(type).NumInOperands(); ++i) {
      begin = std::min(begin, module.DecorationValue(type, spv::Decoration::Offset, i));
    }
    blocks.emplace_back(begin, size_of(type), type);
  }
  std::ranges::sort(blocks);
  const auto first = std::ranges::adjacent_find(blocks, [](const auto& block, const auto& next) {
    return std::get<0>(next) < std::get<1>(block);
  });
  if (first == blocks.end()) return "";
  return module.Describe(std::get<2>(first[0])) + " and " + module.Describe(std::get<2>(first[1]));
}

}  // namespace spirv_fix_f64
