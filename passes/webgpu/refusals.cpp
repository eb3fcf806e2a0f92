// What WebGPU has, and an error that names anything else.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "ir/buffer_types.h"
#include "ir/code.h"
#include "passes/webgpu/places.h"
#include "passes/webgpu/steps.h"
#include "source/spirv_constant.h"

namespace spirv_fix_f64::webgpu {
namespace {

using spv::Decoration;
using spv::StorageClass;

template <class T>
bool IsAmong(T value, std::initializer_list<T> choices) {
  return std::ranges::find(choices, value) != choices.end();
}

// The first and the last of each run of opcodes that naga reads in a function.
constexpr std::pair<spv::Op, spv::Op> kInstructions[] = {
    {OpUndef, OpUndef},
    {OpExtInst, OpExtInst},
    {OpFunction, OpVariable},
    {OpLoad, OpStore},
    {OpAccessChain, OpInBoundsAccessChain},
    {OpArrayLength, OpArrayLength},
    {OpVectorExtractDynamic, OpImage},
    {OpImageQuerySizeLod, OpImageQuerySize},
    {OpImageQueryLevels, OpConvertUToF},
    {OpFConvert, OpFConvert},
    {OpBitcast, OpMatrixTimesMatrix},
    {OpDot, OpDot},
    {OpAny, OpAll},
    {OpLogicalEqual, OpFwidthCoarse},
    {OpControlBarrier, OpAtomicCompareExchange},
    {OpAtomicIIncrement, OpUnreachable},
    {OpGroupNonUniformAll, OpGroupNonUniformAny},
    {OpGroupNonUniformBroadcast, OpGroupNonUniformBallot},
    {OpGroupNonUniformShuffle, OpGroupNonUniformBitwiseXor},
};

// As the disassembler spells an operand, such as a built-in or a storage class.
std::string NameAt(const Instruction& instruction, uint32_t index) {
  return OperandName(instruction.GetInOperand(index).type, WordOf(instruction, index));
}

void CheckImageOperands(const Instruction& instruction) {
  using enum spv::ImageOperandsMask;
  for (const spvtools::opt::Operand& operand : instruction) {
    if (operand.type != SPV_OPERAND_TYPE_IMAGE && operand.type != SPV_OPERAND_TYPE_OPTIONAL_IMAGE)
      continue;
    for (const auto lacking : {Offset, ConstOffsets, Offsets, MinLod}) {
      const uint32_t bit = operand.words[0] & static_cast<uint32_t>(lacking);
      if (bit != 0) Refuse("the image operand " + OperandName(SPV_OPERAND_TYPE_IMAGE, bit));
    }
  }
}

void CheckInstruction(const Module& module, const Instruction& instruction) {
  const spv::Op opcode = instruction.opcode();
  const uint32_t number = module.GlslNumber(instruction);
  const Type& type = module.type(instruction.type_id());
  const bool is_known = std::ranges::any_of(
      kInstructions, [&](auto run) { return opcode >= run.first && opcode <= run.second; });
  if (!is_known || (opcode == OpExtInst && number == 0) || number == GLSLstd450MatrixInverse ||
      (number >= GLSLstd450InterpolateAtCentroid && number <= GLSLstd450InterpolateAtOffset)) {
    Refuse(module.NameOf(instruction));
  }
  if (opcode >= OpGroupNonUniformIAdd && opcode <= OpGroupNonUniformBitwiseXor) {
    const auto kind = spv::GroupOperation(WordOf(instruction, 1));
    if (kind != spv::GroupOperation::Reduce &&
        (opcode > OpGroupNonUniformFMul || kind > spv::GroupOperation::ExclusiveScan)) {
      Refuse(module.NameOf(instruction) + " with " + NameAt(instruction, 1));
    }
  }
  if (type.is_float && module.FindDecoration(instruction.result_id(), Decoration::NoContraction)) {
    Refuse("precise arithmetic on floats, as in " + module.Describe(instruction.result_id()),
           "remove `precise`, or compute with doubles, which keep their order");
  }
  if (opcode == OpBitcast && type.rows != module.TypeOf(WordOf(instruction, 0)).rows) {
    Refuse("an OpBitcast that changes the number of components");
  }
  CheckImageOperands(instruction);
  if (!type.is_pointer()) return;
  if (opcode == OpFunctionParameter) {
    using enum StorageClass;
    if (IsAmong(type.storage, {Function, Private, UniformConstant})) return;
    Refuse("the parameter " + module.Describe(instruction.result_id()) +
               ", which points into shared memory",
           "inline its function with --inline-entry-points-exhaustive");
  }
  if (opcode != OpVariable && opcode != OpCopyObject && !IsAccessChain(instruction)) {
    Refuse("a pointer that comes from " + module.NameOf(instruction));
  }
}

void CheckImage(const Instruction& image) {
  using enum spv::Dim;
  const auto dimensions = spv::Dim(WordOf(image, 1));
  if (!IsAmong(dimensions, {Dim1D, Dim2D, Dim3D, Cube})) Refuse("an image of " + NameAt(image, 1));
  const bool is_storage = WordOf(image, 5) == 2;
  if (is_storage && (dimensions == Cube || WordOf(image, 4) != 0 || WordOf(image, 6) == 0)) {
    Refuse("a storage image that is a cube, is multisampled or has no format");
  }
}

void CheckType(const Module& module, const Instruction& declaration) {
  const Type& type = module.type(declaration.result_id());
  const spv::Op opcode = declaration.opcode();
  if (type.encoding) Refuse("floats in another format than IEEE 754's, such as bfloat16");
  if (type.is_scalar() && opcode != OpTypeBool && !type.IsFloat(16) && type.width != 32) {
    Refuse(std::to_string(type.width) + (type.is_float ? "-bit floats" : "-bit integers"));
  }
  if (opcode == OpTypeImage) CheckImage(declaration);
  if (opcode == OpTypeStruct && declaration.NumInOperands() == 0) {
    Refuse("the empty struct " + module.Describe(declaration.result_id()));
  }
  if (type.is_long_vector()) Refuse("long vectors");
  if (opcode == OpTypeArray && !module.ConstantValue(type.length)) {
    Refuse(kSpecializedLength, kFreezeAdvice);
  }
  using enum StorageClass;
  if (opcode == OpTypePointer &&
      !IsAmong(type.storage, {Function, Private, Input, Output, Uniform, UniformConstant,
                              StorageBuffer, Workgroup, PushConstant})) {
    Refuse("pointers to " + NameAt(declaration, 0), "use a bound buffer");
  }
  if (opcode > OpTypeFunction || opcode == OpTypeOpaque) Refuse(module.NameOf(declaration));
  // Buffer addresses have the message above.
  const auto is_logical_pointer = [&](const spvtools::opt::Operand& operand) {
    const Type& part = module.type(spvIsInIdType(operand.type) ? operand.words[0] : 0);
    return part.is_pointer() && part.storage != PhysicalStorageBuffer;
  };
  if (opcode != OpTypeFunction && std::ranges::any_of(declaration, is_logical_pointer)) {
    Refuse("a pointer that is held in a variable or a composite");
  }
}

void CheckStageVariable(const Module& module, uint32_t variable, uint32_t type) {
  if (const Instruction* built_in = module.FindDecoration(variable, Decoration::BuiltIn)) {
    using enum spv::BuiltIn;
    // naga reads the mask only as it writes it, without the array.
    if (spv::BuiltIn(WordOf(*built_in, 2)) == SampleMask && !module.type(type).is_array()) return;
    if (module.version() < SPV_SPIRV_VERSION_WORD(1, 3) &&
        IsAmong(spv::BuiltIn(WordOf(*built_in, 2)), {SubgroupSize, SubgroupLocalInvocationId})) {
      Refuse("the built-in " + NameAt(*built_in, 2) + " before SPIR-V 1.3",
             "compile for Vulkan 1.1");
    }
    if (IsAmong(spv::BuiltIn(WordOf(*built_in, 2)),
                {Position, ClipDistance, VertexIndex, InstanceIndex, ViewIndex, FragCoord,
                 FragDepth, FrontFacing, PrimitiveId, SampleId, GlobalInvocationId,
                 LocalInvocationId, LocalInvocationIndex, WorkgroupId, NumWorkgroups, NumSubgroups,
                 SubgroupId, SubgroupSize, SubgroupLocalInvocationId})) {
      return;
    }
    Refuse("the built-in " + NameAt(*built_in, 2));
  }
  if (module.FindDecoration(type, Decoration::BuiltIn, 0) != nullptr) return;
  if (IsAggregate(module.type(type)) || module.type(type).is_matrix() ||
      module.DecorationValue(variable, Decoration::Component) != 0) {
    Refuse("the stage variable " + module.Describe(variable),
           "give each location one scalar or vector, of at most two doubles");
  }
}

void CheckVariable(const Module& module, const Instruction& variable) {
  const uint32_t id = variable.result_id();
  const Type& pointer = module.type(variable.type_id());
  if (pointer.storage == StorageClass::Input || pointer.storage == StorageClass::Output) {
    return CheckStageVariable(module, id, pointer.element);
  }
  if (module.FindDecoration(id, Decoration::Binding) == nullptr) return;
  const Type& type = module.type(pointer.element);
  if (type.is_array()) Refuse("the array of descriptors " + module.Describe(id));
  if (type.opcode == OpTypeSampledImage) {
    Refuse("the combined image and sampler " + module.Describe(id), "bind them apart");
  }
}

void CheckEntryPoints(const Module& module) {
  for (const Instruction* entry_point : module.entry_points()) {
    using enum spv::ExecutionModel;
    if (!IsAmong(spv::ExecutionModel(WordOf(*entry_point, 0)), {GLCompute, Vertex, Fragment})) {
      Refuse("the stage " + NameAt(*entry_point, 0));
    }
  }
  for (const Instruction* mode : module.modes()) {
    using enum spv::ExecutionMode;
    if (!IsAmong(spv::ExecutionMode(WordOf(*mode, 1)),
                 {LocalSize, OriginUpperLeft, DepthReplacing})) {
      Refuse("the execution mode " + NameAt(*mode, 1));
    }
  }
}

}  // namespace

void Refuse(const std::string& what, const std::string& advice) {
  throw std::runtime_error("WebGPU cannot express " + what + (advice.empty() ? "" : "; ") + advice);
}

void CheckExpressible(Module& module) {
  CheckEntryPoints(module);
  const std::string blocks = FindOverlappingWorkgroupBlocks(
      module, [&](uint32_t type) { return Place{type, false}.Size(module); });
  if (!blocks.empty()) {
    Refuse("workgroup blocks that overlap, as " + blocks + " do",
           "give their members offsets that lie apart");
  }
  for (const Instruction* global : module.globals()) {
    const uint32_t id = global->result_id();
    if (module.type(id).opcode != OpNop) CheckType(module, *global);
    if (global->opcode() == OpVariable) CheckVariable(module, *global);
    constexpr uint32_t kLastOverride = 0xFFFF;
    if (module.DecorationValue(id, Decoration::SpecId) > kLastOverride) {
      Refuse("the SpecId of " + module.Describe(id),
             "its ids end at 65535, and so at 32767 for a double");
    }
  }
  for (const Function& function : module.functions()) {
    function.ForEachInst(
        [&](const Instruction* instruction) { CheckInstruction(module, *instruction); });
  }
  for (const Instruction* annotation : module.Preamble({OpDecorate, OpMemberDecorate})) {
    // The later ones belong to extensions.
    const Decoration decoration = *DecorationOf(*annotation);
    if (decoration > Decoration::MaxByteOffsetId) {
      Refuse("the decoration " +
             OperandName(SPV_OPERAND_TYPE_DECORATION, static_cast<uint32_t>(decoration)));
    }
  }
}

}  // namespace spirv_fix_f64::webgpu
