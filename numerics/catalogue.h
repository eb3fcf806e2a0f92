// The functions that this project can compute. The passes, --check, constant folding, the tests and
// the benchmarks all read this list. numerics/algorithms.h binds each row to the template of its
// name, and is kept apart because it is slow to compile.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace spirv_fix_f64 {

// A name and the number of operands.
#define SPIRV_FIX_F64_CATALOGUE(ROW) \
  ROW(Radians, 1)                    \
  ROW(Degrees, 1)                    \
  ROW(Sin, 1)                        \
  ROW(Cos, 1)                        \
  ROW(Tan, 1)                        \
  ROW(Asin, 1)                       \
  ROW(Acos, 1)                       \
  ROW(Atan, 1)                       \
  ROW(Sinh, 1)                       \
  ROW(Cosh, 1)                       \
  ROW(Tanh, 1)                       \
  ROW(Asinh, 1)                      \
  ROW(Acosh, 1)                      \
  ROW(Atanh, 1)                      \
  ROW(Atan2, 2)                      \
  ROW(Pow, 2)                        \
  ROW(Exp, 1)                        \
  ROW(Log, 1)                        \
  ROW(Exp2, 1)                       \
  ROW(Log2, 1)                       \
  ROW(Log1p, 1)                      \
  ROW(Expm1, 1)                      \
  ROW(Log10, 1)                      \
  ROW(Exp10, 1)                      \
  ROW(Sinpi, 1)                      \
  ROW(Cospi, 1)                      \
  ROW(Tanpi, 1)                      \
  ROW(Erf, 1)                        \
  ROW(Erfc, 1)                       \
  ROW(Erfinv, 1)                     \
  ROW(Erfcinv, 1)                    \
  ROW(Normcdf, 1)                    \
  ROW(Normcdfinv, 1)                 \
  ROW(Cbrt, 1)                       \
  ROW(Hypot, 2)                      \
  ROW(Tgamma, 1)                     \
  ROW(Lgamma, 1)                     \
  ROW(Fmod, 2)                       \
  ROW(Remainder, 2)

enum class MathFunction {
#define SPIRV_FIX_F64_ENUMERATOR(name, arity) k##name,
  SPIRV_FIX_F64_CATALOGUE(SPIRV_FIX_F64_ENUMERATOR)
#undef SPIRV_FIX_F64_ENUMERATOR
};

struct CatalogueRow {
  MathFunction function;
  std::string_view name;
  uint32_t arity;
};

inline constexpr std::array kCatalogue = {
#define SPIRV_FIX_F64_ROW(name, arity) CatalogueRow{MathFunction::k##name, #name, arity},
    SPIRV_FIX_F64_CATALOGUE(SPIRV_FIX_F64_ROW)
#undef SPIRV_FIX_F64_ROW
};

constexpr size_t IndexOf(MathFunction function) { return static_cast<size_t>(function); }
constexpr const CatalogueRow& RowOf(MathFunction function) { return kCatalogue[IndexOf(function)]; }

// Operands are in C's order. A function of one operand ignores the second.
template <class F>
using Algorithm = F (*)(F, F);

template <class F, auto function>
F WithTwoOperands(F x, [[maybe_unused]] F y) {
  if constexpr (requires { function(x); }) {
    return function(x);
  } else {
    return function(x, y);
  }
}

// Functions that share most of their work when two or more are taken of one value.
inline constexpr std::array kCircular = {MathFunction::kSin, MathFunction::kCos};
inline constexpr std::array kHyperbolic = {MathFunction::kSinh, MathFunction::kCosh,
                                           MathFunction::kExp};
inline constexpr std::array kCircularPi = {MathFunction::kSinpi, MathFunction::kCospi};
inline constexpr std::array<std::span<const MathFunction>, 3> kGroups = {kCircular, kHyperbolic,
                                                                         kCircularPi};

// The functions on the bits of a 64-bit integer, in numerics/math/bits.h.
enum class BitFunction {
  kFindLsb,
  kFindSignedMsb,
  kFindUnsignedMsb,
  kCount,
  kReverse,
  kInsert,
  kExtractSigned,
  kExtractUnsigned,
};

}  // namespace spirv_fix_f64
