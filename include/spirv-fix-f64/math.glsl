// Overloads GLSL's angle, trigonometric and exponential functions for double, dvec2, dvec3 and
// dvec4, and declares C's other math functions for them. They compile to instructions that Vulkan
// does not allow, so the module must go through spirv-fix-f64 before any driver sees it. Keep
// glslang's validator and optimizer off. SPIRV_FIX_F64_NO_C_NAMES leaves out C's names.
#ifndef SPIRV_FIX_F64_MATH_GLSL
#define SPIRV_FIX_F64_MATH_GLSL

#extension GL_EXT_spirv_intrinsics : require

#define F64_UNARY(name, number, D) spirv_instruction(set = "GLSL.std.450", id = number) D name(D x);
#define F64_BINARY(name, number, D) \
  spirv_instruction(set = "GLSL.std.450", id = number) D name(D x, D y);
#define F64_OVERLOADS(declare, name, number)                 \
  declare(name, number, double) declare(name, number, dvec2) \
  declare(name, number, dvec3) declare(name, number, dvec4)

F64_OVERLOADS(F64_UNARY, radians, 11)
F64_OVERLOADS(F64_UNARY, degrees, 12)
F64_OVERLOADS(F64_UNARY, sin, 13)
F64_OVERLOADS(F64_UNARY, cos, 14)
F64_OVERLOADS(F64_UNARY, tan, 15)
F64_OVERLOADS(F64_UNARY, asin, 16)
F64_OVERLOADS(F64_UNARY, acos, 17)
F64_OVERLOADS(F64_UNARY, atan, 18)
F64_OVERLOADS(F64_UNARY, sinh, 19)
F64_OVERLOADS(F64_UNARY, cosh, 20)
F64_OVERLOADS(F64_UNARY, tanh, 21)
F64_OVERLOADS(F64_UNARY, asinh, 22)
F64_OVERLOADS(F64_UNARY, acosh, 23)
F64_OVERLOADS(F64_UNARY, atanh, 24)
F64_OVERLOADS(F64_BINARY, atan, 25)
F64_OVERLOADS(F64_BINARY, pow, 26)
F64_OVERLOADS(F64_UNARY, exp, 27)
F64_OVERLOADS(F64_UNARY, log, 28)
F64_OVERLOADS(F64_UNARY, exp2, 29)
F64_OVERLOADS(F64_UNARY, log2, 30)

// C's other functions are those of OpenCL.std.
#define F64_OPENCL_UNARY(name, number, D) \
  spirv_instruction(set = "OpenCL.std", id = number) D name(D x);
#define F64_OPENCL_BINARY(name, number, D) \
  spirv_instruction(set = "OpenCL.std", id = number) D name(D x, D y);
// That set lacks four, which are its lgamma_r with a code in place of the pointer.
#define F64_CARRIER(name, number, D) \
  spirv_instruction(set = "OpenCL.std", id = number) D name(D x, int code);
#define F64_CODED(name, code, D) D name(D x) { return spirv_fix_f64_coded(x, code); }

// A shader's own macro of such a name keeps its meaning.
#ifndef SPIRV_FIX_F64_NO_C_NAMES
#ifndef cbrt
F64_OVERLOADS(F64_OPENCL_UNARY, cbrt, 11)
#endif
#ifndef cospi
F64_OVERLOADS(F64_OPENCL_UNARY, cospi, 16)
#endif
#ifndef erfc
F64_OVERLOADS(F64_OPENCL_UNARY, erfc, 17)
#endif
#ifndef erf
F64_OVERLOADS(F64_OPENCL_UNARY, erf, 18)
#endif
#ifndef exp10
F64_OVERLOADS(F64_OPENCL_UNARY, exp10, 21)
#endif
#ifndef expm1
F64_OVERLOADS(F64_OPENCL_UNARY, expm1, 22)
#endif
#ifndef fmod
F64_OVERLOADS(F64_OPENCL_BINARY, fmod, 29)
#endif
#ifndef hypot
F64_OVERLOADS(F64_OPENCL_BINARY, hypot, 32)
#endif
#ifndef lgamma
F64_OVERLOADS(F64_OPENCL_UNARY, lgamma, 35)
#endif
#ifndef log10
F64_OVERLOADS(F64_OPENCL_UNARY, log10, 39)
#endif
#ifndef log1p
F64_OVERLOADS(F64_OPENCL_UNARY, log1p, 40)
#endif
#ifndef sinpi
F64_OVERLOADS(F64_OPENCL_UNARY, sinpi, 60)
#endif
#ifndef tanpi
F64_OVERLOADS(F64_OPENCL_UNARY, tanpi, 64)
#endif
#ifndef tgamma
F64_OVERLOADS(F64_OPENCL_UNARY, tgamma, 65)
#endif
F64_OVERLOADS(F64_CARRIER, spirv_fix_f64_coded, 36)
#ifndef erfinv
F64_OVERLOADS(F64_CODED, erfinv, 1)
#endif
#ifndef erfcinv
F64_OVERLOADS(F64_CODED, erfcinv, 2)
#endif
#ifndef normcdf
F64_OVERLOADS(F64_CODED, normcdf, 3)
#endif
#ifndef normcdfinv
F64_OVERLOADS(F64_CODED, normcdfinv, 4)
#endif
#ifndef remainder
F64_OVERLOADS(F64_OPENCL_BINARY, spirv_fix_f64_remainder, 51)
// A function would forbid a global variable of this name.
#define remainder(x, y) spirv_fix_f64_remainder(x, y)
#endif
#endif

#undef F64_CODED
#undef F64_CARRIER
#undef F64_OPENCL_BINARY
#undef F64_OPENCL_UNARY
#undef F64_OVERLOADS
#undef F64_BINARY
#undef F64_UNARY

// Once a name is overloaded, glslang considers its built-in forms only for exact matches. So these
// turn integers into floats, as it would have: pow(f, 2) stays a call on floats, and acos(-1) a
// constant with all its digits. spirv-fix-f64 removes the factor from calls on doubles. No macro can
// serve both forms of atan, so with an integer argument that gives a double.
#define radians(x) radians((x) * 1.0)
#define degrees(x) degrees((x) * 1.0)
#define sin(x) sin((x) * 1.0)
#define cos(x) cos((x) * 1.0)
#define tan(x) tan((x) * 1.0)
#define asin(x) asin((x) * 1.0)
#define acos(x) acos((x) * 1.0)
#define sinh(x) sinh((x) * 1.0)
#define cosh(x) cosh((x) * 1.0)
#define tanh(x) tanh((x) * 1.0)
#define asinh(x) asinh((x) * 1.0)
#define acosh(x) acosh((x) * 1.0)
#define atanh(x) atanh((x) * 1.0)
#define exp(x) exp((x) * 1.0)
#define log(x) log((x) * 1.0)
#define exp2(x) exp2((x) * 1.0)
#define log2(x) log2((x) * 1.0)
#define pow(x, y) pow((x) * 1.0, (y) * 1.0)

#endif
