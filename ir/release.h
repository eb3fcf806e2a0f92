// All that differs between the releases of SPIRV-Tools and SPIRV-Headers that we build with.
#pragma once

#include <spirv-tools/libspirv.h>

#include <cstdint>
#include <optional>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <string_view>
#include <vector>

namespace spirv_fix_f64 {

// Parses every version.
inline constexpr spv_target_env kNewestEnvironment = SPV_ENV_UNIVERSAL_1_6;

// Debian 13's headers lack these names.
inline constexpr auto kOpGraphEntryPointARM = static_cast<spv::Op>(4182);
inline constexpr auto kOpFmaKHR = static_cast<spv::Op>(4427);
inline constexpr auto kOpBufferPointerEXT = static_cast<spv::Op>(5119);
inline constexpr auto kOpMemberDecorateIdEXT = static_cast<spv::Op>(5127);
inline constexpr auto kOpPoisonKHR = static_cast<spv::Op>(5158);
inline constexpr auto kOpFreezeKHR = static_cast<spv::Op>(5159);
// There it is OpTypeCooperativeVectorNV.
inline constexpr auto kOpTypeVectorIdEXT = static_cast<spv::Op>(5288);
inline constexpr auto kCapabilityDescriptorHeapEXT = static_cast<spv::Capability>(5128);
inline constexpr auto kCapabilityLongVectorEXT = static_cast<spv::Capability>(5425);
inline constexpr auto kCapabilityFmaKHR = static_cast<spv::Capability>(6030);

// Instructions of NonSemantic.Shader.DebugInfo, whose header has changed its name.
enum class Debug : uint32_t {
  kInfoNone = 0,
  kCompilationUnit = 1,
  kGlobalVariable = 18,
  kSource = 35,
  kFunctionDefinition = 101,
  kLine = 103,
  kNoLine = 104,
};

inline constexpr std::string_view kRebuildAdvice =
    "rebuild spirv-fix-f64 with the CMake variable SPIRV_FIX_F64_SPIRV_RELEASE set to a newer "
    "release";

bool IsKnownExtension(const std::string& name);

// Whether the validator knows the extension's name but only an early draft of its rules.
bool IsKnownInPart(std::string_view extension);

// The operands of an opcode, the result's type and id included. Besides the opcodes that
// SPIRV-Tools knows, this has the newer ones that emulation must see into.
std::optional<std::vector<spv_operand_type_t>> GrammarOf(spv::Op opcode);

// "OpFAdd", or "opcode 60000".
std::string OpcodeName(spv::Op opcode);
// Of a built-in, say, or else its number.
std::string OperandName(spv_operand_type_t type, uint32_t value);

// "Exp", or nothing.
std::string ExtendedInstructionName(const std::string& set, uint32_t number);

}  // namespace spirv_fix_f64
