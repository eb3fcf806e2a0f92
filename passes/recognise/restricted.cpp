#include "passes/recognise/restricted.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

constexpr Unsupported kAcrossFragments = {
    "SPIR-V has no derivative or interpolation of doubles; convert the value to float first"};

constexpr Restricted OurOwn(MathFunction function) {
  return {RowOf(function).name, OpExtInst, kFirstOwnNumber + static_cast<uint32_t>(function),
          function};
}

constexpr Restricted kRestricted[] = {
    {"Radians", OpExtInst, GLSLstd450Radians, MathFunction::kRadians},
    {"Degrees", OpExtInst, GLSLstd450Degrees, MathFunction::kDegrees},
    {"Sin", OpExtInst, GLSLstd450Sin, MathFunction::kSin},
    {"Cos", OpExtInst, GLSLstd450Cos, MathFunction::kCos},
    {"Tan", OpExtInst, GLSLstd450Tan, MathFunction::kTan},
    {"Asin", OpExtInst, GLSLstd450Asin, MathFunction::kAsin},
    {"Acos", OpExtInst, GLSLstd450Acos, MathFunction::kAcos},
    {"Atan", OpExtInst, GLSLstd450Atan, MathFunction::kAtan},
    {"Sinh", OpExtInst, GLSLstd450Sinh, MathFunction::kSinh},
    {"Cosh", OpExtInst, GLSLstd450Cosh, MathFunction::kCosh},
    {"Tanh", OpExtInst, GLSLstd450Tanh, MathFunction::kTanh},
    {"Asinh", OpExtInst, GLSLstd450Asinh, MathFunction::kAsinh},
    {"Acosh", OpExtInst, GLSLstd450Acosh, MathFunction::kAcosh},
    {"Atanh", OpExtInst, GLSLstd450Atanh, MathFunction::kAtanh},
    {"Atan2", OpExtInst, GLSLstd450Atan2, MathFunction::kAtan2},
    {"Pow", OpExtInst, GLSLstd450Pow, MathFunction::kPow},
    {"Exp", OpExtInst, GLSLstd450Exp, MathFunction::kExp},
    {"Log", OpExtInst, GLSLstd450Log, MathFunction::kLog},
    {"Exp2", OpExtInst, GLSLstd450Exp2, MathFunction::kExp2},
    {"Log2", OpExtInst, GLSLstd450Log2, MathFunction::kLog2},
    OurOwn(MathFunction::kLog1p),
    OurOwn(MathFunction::kExpm1),
    OurOwn(MathFunction::kLog10),
    OurOwn(MathFunction::kExp10),
    OurOwn(MathFunction::kSinpi),
    OurOwn(MathFunction::kCospi),
    OurOwn(MathFunction::kTanpi),
    OurOwn(MathFunction::kErf),
    OurOwn(MathFunction::kErfc),
    OurOwn(MathFunction::kErfinv),
    OurOwn(MathFunction::kErfcinv),
    OurOwn(MathFunction::kNormcdf),
    OurOwn(MathFunction::kNormcdfinv),
    OurOwn(MathFunction::kCbrt),
    OurOwn(MathFunction::kHypot),
    OurOwn(MathFunction::kTgamma),
    OurOwn(MathFunction::kLgamma),
    OurOwn(MathFunction::kFmod),
    OurOwn(MathFunction::kRemainder),
    {"FindILsb", OpExtInst, GLSLstd450FindILsb, BitFunction::kFindLsb},
    {"FindSMsb", OpExtInst, GLSLstd450FindSMsb, BitFunction::kFindSignedMsb},
    {"FindUMsb", OpExtInst, GLSLstd450FindUMsb, BitFunction::kFindUnsignedMsb},
    {"OpBitCount", OpBitCount, 0, BitFunction::kCount},
    {"OpBitReverse", OpBitReverse, 0, BitFunction::kReverse},
    {"OpBitFieldInsert", OpBitFieldInsert, 0, BitFunction::kInsert},
    {"OpBitFieldSExtract", OpBitFieldSExtract, 0, BitFunction::kExtractSigned},
    {"OpBitFieldUExtract", OpBitFieldUExtract, 0, BitFunction::kExtractUnsigned},
    {"InterpolateAtCentroid", OpExtInst, GLSLstd450InterpolateAtCentroid, kAcrossFragments},
    {"InterpolateAtSample", OpExtInst, GLSLstd450InterpolateAtSample, kAcrossFragments},
    {"InterpolateAtOffset", OpExtInst, GLSLstd450InterpolateAtOffset, kAcrossFragments},
    {"OpDPdx", OpDPdx, 0, kAcrossFragments},
    {"OpDPdy", OpDPdy, 0, kAcrossFragments},
    {"OpFwidth", OpFwidth, 0, kAcrossFragments},
    {"OpDPdxFine", OpDPdxFine, 0, kAcrossFragments},
    {"OpDPdyFine", OpDPdyFine, 0, kAcrossFragments},
    {"OpFwidthFine", OpFwidthFine, 0, kAcrossFragments},
    {"OpDPdxCoarse", OpDPdxCoarse, 0, kAcrossFragments},
    {"OpDPdyCoarse", OpDPdyCoarse, 0, kAcrossFragments},
    {"OpFwidthCoarse", OpFwidthCoarse, 0, kAcrossFragments},
};

}  // namespace

const Restricted* FindRestricted(spv::Op opcode, uint32_t glsl_number) {
  // Most instructions are none of these, and the scan before loading asks for each.
  if (opcode != OpExtInst && (opcode < OpBitFieldInsert || opcode > OpFwidthCoarse)) return nullptr;
  const auto found = std::ranges::find_if(kRestricted, [&](const Restricted& restricted) {
    return restricted.opcode == opcode && restricted.glsl_number == glsl_number;
  });
  return found == std::end(kRestricted) ? nullptr : found;
}

std::vector<Spelling> RestrictedSpellings() {
  std::vector<Spelling> all;
  for (const Restricted& row : kRestricted) all.push_back({row.name, row.opcode, row.glsl_number});
  return all;
}

uint32_t GlslNumberOf(MathFunction function) {
  return std::ranges::find_if(kRestricted,
                              [&](const Restricted& restricted) {
                                const auto* own = std::get_if<MathFunction>(&restricted.function);
                                return own != nullptr && *own == function;
                              })
      ->glsl_number;
}

}  // namespace spirv_fix_f64
