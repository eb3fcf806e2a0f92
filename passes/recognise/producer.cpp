#include "passes/recognise/producer.h"

namespace spirv_fix_f64 {
namespace {

// From Khronos' registry of generators. CubeCL has no number of its own, and writes with rspirv.
constexpr uint32_t kDxc = 14;
constexpr uint32_t kRspirv = 15;
constexpr uint32_t kRustGpu = 27;
constexpr uint32_t kNaga = 28;
constexpr uint32_t kSlang = 40;

spv::SourceLanguage LanguageOf(const Module& module) {
  for (const Instruction* instruction : module.instructions()) {
    if (instruction->opcode() == spv::Op::OpSource) {
      return spv::SourceLanguage(WordOf(*instruction, 0));
    }
    if (module.IsDebug(*instruction, Debug::kCompilationUnit) && instruction->NumInOperands() > 5) {
      return spv::SourceLanguage(module.ConstantValue(WordOf(*instruction, 5)).value_or(0));
    }
  }
  return spv::SourceLanguage::Unknown;
}

}  // namespace

Producer ProducerOf(const Module& module) {
  const uint32_t generator = module.functions().generator();
  // naga puts its number in the low half, where the version belongs.
  switch (generator == kNaga ? kNaga : generator >> 16) {
    case kDxc:
      return Producer::kDxc;
    case kRspirv:
      return Producer::kCubeCl;
    case kRustGpu:
      return Producer::kRustGpu;
    case kNaga:
      return Producer::kNaga;
    case kSlang:
      return Producer::kSlang;
    default:
      break;
  }
  const spv::SourceLanguage language = LanguageOf(module);
  if (language == spv::SourceLanguage::Slang) return Producer::kSlang;
  return language == spv::SourceLanguage::HLSL ? Producer::kGlslangHlsl : Producer::kOther;
}

}  // namespace spirv_fix_f64
