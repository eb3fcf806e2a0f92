// What stands before the functions.
#include <algorithm>
#include <memory>
#include <set>
#include <unordered_set>

#include "ir/constant_code.h"
#include "ir/unused.h"
#include "passes/webgpu/steps.h"

namespace spirv_fix_f64::webgpu {
namespace {

using spv::Decoration;

bool IsExtra(const Module& module, const Instruction& instruction) {
  switch (instruction.opcode()) {
    case OpLine:
    case OpNoLine:
    case OpString:
    case OpSource:
    case OpSourceContinued:
    case OpSourceExtension:
    case OpModuleProcessed:
    case OpDecorateString:
    case OpMemberDecorateString:
    case OpDecorateId:
    case OpNop:
      return true;
    case OpExecutionModeId:
      return spv::ExecutionMode(WordOf(instruction, 1)) == spv::ExecutionMode::FPFastMathDefault;
    default:
      break;
  }
  const auto decoration = DecorationOf(instruction);
  // Within a workgroup WGSL's barriers make all memory coherent, and it has no other fence.
  return module.IsNonSemantic(instruction) || decoration == Decoration::FPFastMathMode ||
         decoration == Decoration::NoSignedWrap || decoration == Decoration::NoUnsignedWrap ||
         decoration == Decoration::Coherent || decoration == Decoration::NonUniform ||
         decoration == Decoration::Aliased;
}

bool IsWorkgroupSize(const Module& module, const Instruction& constant) {
  const Instruction* built_in = module.FindDecoration(constant.result_id(), Decoration::BuiltIn);
  return built_in != nullptr && spv::BuiltIn(WordOf(*built_in, 2)) == spv::BuiltIn::WorkgroupSize;
}

bool IsOfSubgroups(const Module& module, const Instruction& variable) {
  const auto built_in =
      spv::BuiltIn(module.DecorationValue(variable.result_id(), Decoration::BuiltIn));
  return built_in >= spv::BuiltIn::SubgroupSize &&
         built_in <= spv::BuiltIn::SubgroupLocalInvocationId;
}

void SetWorkgroupSize(const Module& module, Instruction& mode, const Ids& constants) {
  Operands operands = {
      mode.GetInOperand(0),
      {SPV_OPERAND_TYPE_EXECUTION_MODE, {static_cast<uint32_t>(spv::ExecutionMode::LocalSize)}}};
  for (const uint32_t id : constants) {
    const auto value = module.ConstantValue(id);
    if (!value) Refuse("a workgroup size that is a specialization constant", kFreezeAdvice);
    operands.push_back({SPV_OPERAND_TYPE_LITERAL_INTEGER, {*value}});
  }
  mode.SetOpcode(OpExecutionMode);
  mode.SetInOperands(std::move(operands));
}

// WGSL has none for an infinity or a NaN, and naga rounds that of the largest float upward.
bool HasNoLiteral(const Module& module, const Instruction& constant) {
  constexpr uint32_t kLargest = 0x7F7FFFFF;
  return constant.opcode() == OpConstant && module.type(constant.type_id()).IsFloat(32) &&
         (WordOf(constant, 0) & 0x7FFFFFFF) >= kLargest;
}

}  // namespace

void RemoveStrays(Module& module) {
  const auto copy = [](const Instruction& instruction) {
    return std::unique_ptr<Instruction>(instruction.Clone(instruction.context()));
  };
  // SPIRV-Tools' iterators hide the pointers that own functions and blocks.
  for (auto old = module.functions().begin(); old != module.functions().end(); ++old) {
    auto function = std::make_unique<Function>(copy(old->DefInst()));
    old->ForEachParam([&](const Instruction* parameter) {
      if (parameter->opcode() == OpFunctionParameter) function->AddParameter(copy(*parameter));
    });
    for (auto block = old->begin(); block != old->end(); ++block) {
      function->AddBasicBlock(std::move(*block.Get()));
    }
    function->SetFunctionEnd(copy(*old->EndInst()));
    *old.Get() = std::move(function);
  }
}

void RemoveExtras(Module& module) {
  for (Instruction* instruction : module.instructions()) {
    instruction->ClearDbgLineInsts();
    instruction->SetDebugScope(spvtools::opt::DebugScope(kNoDebugScope, kNoInlinedAt));
    if (IsExtra(module, *instruction)) module.Remove(*instruction);
    if (module.GlslNumber(*instruction) != 0) instruction->SetInOperand(0, {module.GlslImport()});
    // WebGPU clears all workgroup memory, and allows it no initializer.
    if (instruction->opcode() == OpVariable && instruction->NumInOperands() > 1 &&
        module.type(instruction->type_id()).storage == spv::StorageClass::Workgroup) {
      instruction->RemoveInOperand(1);
    }
  }
}

void RemoveLeftovers(Module& module) {
  std::unordered_set<uint32_t> is_global;
  for (const Instruction* global : module.globals()) {
    if (!IsWorkgroupSize(module, *global)) is_global.insert(global->result_id());
  }
  RemoveUnused(module, [&](const Instruction& instruction) {
    return instruction.opcode() == OpFunction || instruction.opcode() == OpExtInstImport ||
           instruction.opcode() == OpCopyObject || instruction.opcode() == OpCompositeConstruct ||
           IsAccessChain(instruction) || is_global.contains(instruction.result_id());
  });
}

// naga reads only LocalSize, over which SPIR-V prefers the built-in constant.
void FixWorkgroupSizes(Module& module) {
  Ids built_in;
  for (const Instruction* global : module.globals()) {
    if (!spvOpcodeIsConstant(global->opcode()) || !IsWorkgroupSize(module, *global)) continue;
    built_in = OperandsOf(*global);
    module.Remove(*module.FindDecoration(global->result_id(), Decoration::BuiltIn));
  }
  size_t sizes = 0;
  for (Instruction* mode : module.modes()) {
    const auto kind = spv::ExecutionMode(WordOf(*mode, 1));
    if (kind != spv::ExecutionMode::LocalSize && kind != spv::ExecutionMode::LocalSizeId) continue;
    ++sizes;
    const Ids ids = OperandsOf(*mode);
    const Ids constants = built_in.empty() ? Ids(ids.begin() + 1, ids.end()) : built_in;
    if (!constants.empty()) SetWorkgroupSize(module, *mode, constants);
  }
  if (sizes == 0 && !built_in.empty()) {
    Refuse("a workgroup size that is only a built-in constant", "add a LocalSize execution mode");
  }
}

// naga makes an override of a scalar, but knows no expression of one.
void MoveExpressionsIntoCode(Module& module) {
  for (Instruction* constant : module.globals()) {
    if (!HasNoLiteral(module, *constant)) continue;
    const uint32_t bits = module.WordConstant(WordOf(*constant, 0));
    constant->SetOpcode(OpSpecConstantOp);
    constant->SetInOperands(
        {{SPV_OPERAND_TYPE_SPEC_CONSTANT_OP_NUMBER, {static_cast<uint32_t>(OpBitcast)}},
         {SPV_OPERAND_TYPE_ID, {bits}}});
  }
  ConstantCode code(module, [](const Instruction& constant) {
    return constant.opcode() == OpSpecConstantOp || constant.opcode() == OpSpecConstantComposite;
  });
  code.MoveInitializers([](const Instruction&) { return false; });
  if (code.MoveConstants() != nullptr) Refuse(kSpecializedLength, kFreezeAdvice);
}

void RemoveFeatures(Module& module) {
  using enum spv::Capability;
  const std::set capabilities = {Shader,
                                 Matrix,
                                 ClipDistance,
                                 SampleRateShading,
                                 DerivativeControl,
                                 ImageQuery,
                                 Sampled1D,
                                 Image1D,
                                 SampledCubeArray,
                                 StorageImageExtendedFormats,
                                 Float16,
                                 StorageBuffer16BitAccess,
                                 UniformAndStorageBuffer16BitAccess,
                                 Geometry,
                                 MultiView,
                                 GroupNonUniform,
                                 GroupNonUniformVote,
                                 GroupNonUniformArithmetic,
                                 GroupNonUniformBallot,
                                 GroupNonUniformShuffle,
                                 GroupNonUniformShuffleRelative};
  const std::set<std::string> extensions = {"SPV_KHR_storage_buffer_storage_class",
                                            "SPV_KHR_16bit_storage", "SPV_KHR_multiview"};
  for (Instruction* declaration : module.Preamble({OpCapability})) {
    if (!capabilities.contains(spv::Capability(WordOf(*declaration, 0))))
      module.Remove(*declaration);
  }
  // One of those that go may have implied these.
  module.AddCapability(Shader);
  if (std::ranges::any_of(module.globals(), [&](const Instruction* global) {
        return IsOfSubgroups(module, *global);
      }))
    module.AddCapability(GroupNonUniform);
  for (Instruction* instruction : module.instructions()) {
    if (instruction->opcode() == OpExtension && !extensions.contains(TextOf(*instruction, 0))) {
      module.Remove(*instruction);
    }
    if (instruction->opcode() != OpMemoryModel) continue;
    instruction->SetInOperand(0, {static_cast<uint32_t>(spv::AddressingModel::Logical)});
    instruction->SetInOperand(1, {static_cast<uint32_t>(spv::MemoryModel::GLSL450)});
  }
}

}  // namespace spirv_fix_f64::webgpu
