// Overloads GLSL's angle, trigonometric and exponential functions for double, dvec2, dvec3 and
// dvec4, and declares C's other math functions for them. They compile to instructions that Vulkan
// does not allow, so the module must go through spirv-fix-f64 before any driver sees it. Keep
// glslang's validator and optimizer off. SPIRV_FIX_F64_NO_C_NAMES leaves out C's names.
#ifndef SPIRV_FIX_F64_MATH_GLSL
#define SPIRV_FIX_F64_MATH_GLSL

#extension GL_EXT_spirv_intrinsics : require

// A shader may have defined any short name as a macro. So ours are long, and parameters have none.
#define SPIRV_FIX_F64_UNARY(name, number, D) \
  spirv_instruction(set = "GLSL.std.450", id = number) D name(D);
#define SPIRV_FIX_F64_BINARY(name, number, D) \
  spirv_instruction(set = "GLSL.std.450", id = number) D name(D, D);
#define SPIRV_FIX_F64_OVERLOADS(declare, name, number)       \
  declare(name, number, double) declare(name, number, dvec2) \
  declare(name, number, dvec3) declare(name, number, dvec4)

// Once a name is overloaded, glslang considers its built-in forms only for exact matches. So each
// macro turns integers into floats, as it would have: pow(f, 2) stays a call on floats, and
// acos(-1) a constant with all its digits, which no overload could be. spirv-fix-f64 removes the
// factor from calls on doubles. A shader's own macro of such a name keeps its meaning.
#ifndef radians
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, radians, 11)
#define radians(x) radians((x) * 1.0)
#endif
#ifndef degrees
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, degrees, 12)
#define degrees(x) degrees((x) * 1.0)
#endif
#ifndef sin
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, sin, 13)
#define sin(x) sin((x) * 1.0)
#endif
#ifndef cos
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, cos, 14)
#define cos(x) cos((x) * 1.0)
#endif
#ifndef tan
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, tan, 15)
#define tan(x) tan((x) * 1.0)
#endif
#ifndef asin
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, asin, 16)
#define asin(x) asin((x) * 1.0)
#endif
#ifndef acos
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, acos, 17)
#define acos(x) acos((x) * 1.0)
#endif
#ifndef sinh
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, sinh, 19)
#define sinh(x) sinh((x) * 1.0)
#endif
#ifndef cosh
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, cosh, 20)
#define cosh(x) cosh((x) * 1.0)
#endif
#ifndef tanh
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, tanh, 21)
#define tanh(x) tanh((x) * 1.0)
#endif
#ifndef asinh
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, asinh, 22)
#define asinh(x) asinh((x) * 1.0)
#endif
#ifndef acosh
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, acosh, 23)
#define acosh(x) acosh((x) * 1.0)
#endif
#ifndef atanh
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, atanh, 24)
#define atanh(x) atanh((x) * 1.0)
#endif
#ifndef pow
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_BINARY, pow, 26)
#define pow(x, y) pow((x) * 1.0, (y) * 1.0)
#endif
#ifndef exp
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, exp, 27)
#define exp(x) exp((x) * 1.0)
#endif
#ifndef log
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, log, 28)
#define log(x) log((x) * 1.0)
#endif
#ifndef exp2
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, exp2, 29)
#define exp2(x) exp2((x) * 1.0)
#endif
#ifndef log2
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, log2, 30)
#define log2(x) log2((x) * 1.0)
#endif
// No macro can serve both forms of atan, so with an integer argument that gives a double.
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_UNARY, atan, 18)
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_BINARY, atan, 25)

// C's other functions are those of OpenCL.std.
#define SPIRV_FIX_F64_OPENCL_UNARY(name, number, D) \
  spirv_instruction(set = "OpenCL.std", id = number) D name(D);
#define SPIRV_FIX_F64_OPENCL_BINARY(name, number, D) \
  spirv_instruction(set = "OpenCL.std", id = number) D name(D, D);
// That set lacks four, which are its lgamma_r with a code in place of the pointer.
#define SPIRV_FIX_F64_CARRIER(name, number, D) \
  spirv_instruction(set = "OpenCL.std", id = number) D name(D, int);
#define SPIRV_FIX_F64_CODED(name, code, D) \
  D name(D spirv_fix_f64_x) { return spirv_fix_f64_coded(spirv_fix_f64_x, code); }

// These are plain overloads, so a shader's own functions on other types keep their meaning.
#ifndef SPIRV_FIX_F64_NO_C_NAMES
#ifndef cbrt
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_OPENCL_UNARY, cbrt, 11)
#endif
#ifndef cospi
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_OPENCL_UNARY, cospi, 16)
#endif
#ifndef erfc
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_OPENCL_UNARY, erfc, 17)
#endif
#ifndef erf
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_OPENCL_UNARY, erf, 18)
#endif
#ifndef exp10
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_OPENCL_UNARY, exp10, 21)
#endif
#ifndef expm1
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_OPENCL_UNARY, expm1, 22)
#endif
#ifndef fmod
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_OPENCL_BINARY, fmod, 29)
#endif
#ifndef hypot
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_OPENCL_BINARY, hypot, 32)
#endif
#ifndef lgamma
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_OPENCL_UNARY, lgamma, 35)
#endif
#ifndef log10
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_OPENCL_UNARY, log10, 39)
#endif
#ifndef log1p
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_OPENCL_UNARY, log1p, 40)
#endif
#ifndef sinpi
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_OPENCL_UNARY, sinpi, 60)
#endif
#ifndef tanpi
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_OPENCL_UNARY, tanpi, 64)
#endif
#ifndef tgamma
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_OPENCL_UNARY, tgamma, 65)
#endif
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_CARRIER, spirv_fix_f64_coded, 36)
#ifndef erfinv
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_CODED, erfinv, 1)
#endif
#ifndef erfcinv
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_CODED, erfcinv, 2)
#endif
#ifndef normcdf
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_CODED, normcdf, 3)
#endif
#ifndef normcdfinv
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_CODED, normcdfinv, 4)
#endif
#ifndef remainder
SPIRV_FIX_F64_OVERLOADS(SPIRV_FIX_F64_OPENCL_BINARY, remainder, 51)
#endif
#endif

#undef SPIRV_FIX_F64_CODED
#undef SPIRV_FIX_F64_CARRIER
#undef SPIRV_FIX_F64_OPENCL_BINARY
#undef SPIRV_FIX_F64_OPENCL_UNARY
#undef SPIRV_FIX_F64_OVERLOADS
#undef SPIRV_FIX_F64_BINARY
#undef SPIRV_FIX_F64_UNARY

#endif
