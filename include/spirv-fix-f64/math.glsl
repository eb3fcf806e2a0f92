// Overloads GLSL's angle, trigonometric and exponential functions for double, dvec2, dvec3 and
// dvec4. They compile to instructions that are illegal on doubles, so the module must go through
// spirv-fix-f64 before any driver sees it. Keep glslang's validator and optimizer off.
#ifndef SPIRV_FIX_F64_MATH_GLSL
#define SPIRV_FIX_F64_MATH_GLSL

#extension GL_EXT_spirv_intrinsics : require

#define F64_INSTRUCTION(number) spirv_instruction(set = "GLSL.std.450", id = number)
#define F64_UNARY(name, number)                  \
  F64_INSTRUCTION(number) double name(double x); \
  F64_INSTRUCTION(number) dvec2 name(dvec2 x);   \
  F64_INSTRUCTION(number) dvec3 name(dvec3 x);   \
  F64_INSTRUCTION(number) dvec4 name(dvec4 x);
#define F64_BINARY(name, number)                           \
  F64_INSTRUCTION(number) double name(double x, double y); \
  F64_INSTRUCTION(number) dvec2 name(dvec2 x, dvec2 y);    \
  F64_INSTRUCTION(number) dvec3 name(dvec3 x, dvec3 y);    \
  F64_INSTRUCTION(number) dvec4 name(dvec4 x, dvec4 y);

F64_UNARY(radians, 11)
F64_UNARY(degrees, 12)
F64_UNARY(sin, 13)
F64_UNARY(cos, 14)
F64_UNARY(tan, 15)
F64_UNARY(asin, 16)
F64_UNARY(acos, 17)
F64_UNARY(atan, 18)
F64_UNARY(sinh, 19)
F64_UNARY(cosh, 20)
F64_UNARY(tanh, 21)
F64_UNARY(asinh, 22)
F64_UNARY(acosh, 23)
F64_UNARY(atanh, 24)
F64_BINARY(atan, 25)
F64_BINARY(pow, 26)
F64_UNARY(exp, 27)
F64_UNARY(log, 28)
F64_UNARY(exp2, 29)
F64_UNARY(log2, 30)

#undef F64_BINARY
#undef F64_UNARY
#undef F64_INSTRUCTION

#endif
