#include "passes/recognise/opencl.h"

#include <spirv/unified1/OpenCL.std.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <string>

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;
using enum MathFunction;
namespace cl = OpenCLLIB;

struct Numbered {
  uint32_t number;
  MathFunction function;
};

constexpr Numbered kInstructions[] = {
    {cl::Acos, kAcos},
    {cl::Acosh, kAcosh},
    {cl::Asin, kAsin},
    {cl::Asinh, kAsinh},
    {cl::Atan, kAtan},
    {cl::Atan2, kAtan2},
    {cl::Atanh, kAtanh},
    {cl::Cbrt, kCbrt},
    {cl::Cos, kCos},
    {cl::Cosh, kCosh},
    {cl::Cospi, kCospi},
    {cl::Degrees, kDegrees},
    {cl::Erf, kErf},
    {cl::Erfc, kErfc},
    {cl::Exp, kExp},
    {cl::Exp10, kExp10},
    {cl::Exp2, kExp2},
    {cl::Expm1, kExpm1},
    {cl::Fmod, kFmod},
    {cl::Hypot, kHypot},
    {cl::Lgamma, kLgamma},
    {cl::Log, kLog},
    {cl::Log10, kLog10},
    {cl::Log1p, kLog1p},
    {cl::Log2, kLog2},
    {cl::Pow, kPow},
    {cl::Radians, kRadians},
    {cl::Sin, kSin},
    {cl::Sinh, kSinh},
    {cl::Sinpi, kSinpi},
    {cl::Tan, kTan},
    {cl::Tanh, kTanh},
    {cl::Tanpi, kTanpi},
    {cl::Tgamma, kTgamma},
    {cl::Remainder, kRemainder},
};

// The set lacks these. Each is an lgamma_r with this constant in place of its pointer, which all
// tools can parse and no validator passes. Users' modules have these numbers, so none may change.
constexpr Numbered kCodes[] = {{1, kErfinv}, {2, kErfcinv}, {3, kNormcdf}, {4, kNormcdfinv}};

std::optional<MathFunction> Find(std::span<const Numbered> table, uint32_t number) {
  const auto found = std::ranges::find(table, number, &Numbered::number);
  return found == table.end() ? std::nullopt : std::optional(found->function);
}

std::string Qualified(std::string_view name) {
  std::string text(name);
  text[0] = static_cast<char>(std::tolower(text[0]));
  return std::string(kOpenClSet) + " " + text;
}

std::string_view NameOf(MathFunction function) {
  static const auto kNames = [] {
    std::vector<std::string> names;
    names.reserve(kCatalogue.size());
    for (const CatalogueRow& row : kCatalogue) names.push_back(Qualified(row.name));
    return names;
  }();
  return kNames[IndexOf(function)];
}

std::string_view NameOf(uint32_t number) {
  static const auto kNames = [] {
    std::map<uint32_t, std::string> names;
    for (uint32_t known = 0; known <= cl::UMad_hi; ++known) {
      const std::string name = ExtendedInstructionName(std::string(kOpenClSet), known);
      if (!name.empty()) names[known] = Qualified(name);
    }
    return names;
  }();
  const auto found = kNames.find(number);
  return found == kNames.end() ? std::string_view("OpenCL.std instruction") : found->second;
}

std::optional<uint32_t> CodeOf(const Module& module, uint32_t number, const Ids& operands) {
  if (number != cl::Lgamma_r || operands.size() != 2) return std::nullopt;
  const Type& type = module.TypeOf(operands[1]);
  const bool is_word = type.is_integer() && type.is_scalar() && type.width == 32;
  return is_word ? module.ConstantValue(operands[1]) : std::nullopt;
}

// Empty if there is no obstacle.
std::string_view WhyNotComputable(const Module& module, uint32_t result_type, const Ids& operands,
                                  MathFunction function) {
  const Type& type = module.type(result_type);
  const auto fits = [&](uint32_t operand) { return module.TypeIdOf(operand) == result_type; };
  if (!type.is_float || type.is_matrix() || operands.size() != RowOf(function).arity ||
      !std::ranges::all_of(operands, fits)) {
    return "its operands and its result must be floats, or vectors of them, of one type";
  }
  if (!type.is_double() && !module.Has(spv::Capability::Float64)) {
    return "it is computed on doubles, which the module does not declare; convert its operands to "
           "double";
  }
  return {};
}

// Other capabilities imply Kernel, but OpenCL's modules all have its memory model.
bool IsKernelModule(const Module& module) {
  return module.Has(spv::Capability::Kernel) ||
         std::ranges::any_of(module.instructions(), [](const Instruction* instruction) {
           return instruction->opcode() == OpMemoryModel &&
                  spv::MemoryModel(WordOf(*instruction, 1)) == spv::MemoryModel::OpenCL;
         });
}

}  // namespace

OpenClSpelling OpenClSpellingOf(MathFunction function) {
  const auto* own = std::ranges::find(kInstructions, function, &Numbered::function);
  if (own != std::end(kInstructions)) return {own->number, 0};
  return {cl::Lgamma_r, std::ranges::find(kCodes, function, &Numbered::function)->number};
}

Instructions FindOpenClImports(const Module& module) {
  Instructions imports = module.Preamble({OpExtInstImport});
  std::erase_if(imports,
                [](const Instruction* import) { return TextOf(*import, 0) != kOpenClSet; });
  return imports.empty() || IsKernelModule(module) ? Instructions() : imports;
}

std::optional<CallSite> RecogniseOpenCl(const Module& module, const Instruction& instruction) {
  if (module.SetOf(instruction) != kOpenClSet) return std::nullopt;
  const uint32_t number = WordOf(instruction, 1);
  CallSite call;
  call.operands = OperandsOf(instruction);
  const std::optional<uint32_t> code = CodeOf(module, number, call.operands);
  if (code) call.operands.pop_back();
  const auto function = code ? Find(kCodes, *code) : Find(kInstructions, number);
  if (!function) {
    call.name = NameOf(number);
    call.function = Unsupported{
        code
            ? "this release has no function with that code"
            : "Vulkan does not take that set, and this is none of the functions that are replaced; "
              "write it with core or GLSL.std.450 instructions"};
    return call;
  }
  call.name = NameOf(*function);
  call.function = *function;
  const std::string_view why =
      WhyNotComputable(module, instruction.type_id(), call.operands, *function);
  if (!why.empty()) call.function = Unsupported{why};
  return call;
}

}  // namespace spirv_fix_f64
