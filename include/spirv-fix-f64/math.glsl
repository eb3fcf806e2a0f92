// Overloads GLSL's angle, trigonometric and exponential functions for double, dvec2, dvec3 and
// dvec4. They compile to instructions that are illegal on doubles, so the module must go through
// spirv-fix-f64 before any driver sees it. Keep glslang's validator and optimizer off.
#ifndef SPIRV_FIX_F64_MATH_GLSL
#define SPIRV_FIX_F64_MATH_GLSL

#extension GL_EXT_spirv_intrinsics : require

// Once a name is overloaded, glslang considers its built-in forms only for exact matches, and would
// take pow(f, 2) for a call on doubles. So calls with integers are sent to floats explicitly.
#define F64_UNARY(name, number, D, F, I, U)                         \
  spirv_instruction(set = "GLSL.std.450", id = number) D name(D x); \
  F name(I x) { return name(F(x)); }                                \
  F name(U x) { return name(F(x)); }
#define F64_AS_FLOATS(name, F, X, Y) F name(X x, Y y) { return name(F(x), F(y)); }
#define F64_BINARY(name, number, D, F, I, U)                                             \
  spirv_instruction(set = "GLSL.std.450", id = number) D name(D x, D y);                 \
  F64_AS_FLOATS(name, F, F, I) F64_AS_FLOATS(name, F, F, U) F64_AS_FLOATS(name, F, I, F) \
  F64_AS_FLOATS(name, F, I, I) F64_AS_FLOATS(name, F, I, U) F64_AS_FLOATS(name, F, U, F) \
  F64_AS_FLOATS(name, F, U, I) F64_AS_FLOATS(name, F, U, U)
#define F64_OVERLOADS(declare, name, number)       \
  declare(name, number, double, float, int, uint)  \
  declare(name, number, dvec2, vec2, ivec2, uvec2) \
  declare(name, number, dvec3, vec3, ivec3, uvec3) \
  declare(name, number, dvec4, vec4, ivec4, uvec4)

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

#undef F64_OVERLOADS
#undef F64_BINARY
#undef F64_UNARY
#undef F64_AS_FLOATS

#endif
