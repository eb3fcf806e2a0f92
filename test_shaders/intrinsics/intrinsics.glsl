// Every function that GLSL has for doubles, and those of math.glsl. SELECTED names one.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "spirv-fix-f64/math.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) buffer In { double inputs[]; };
layout(binding = 1) buffer Out { double outputs[]; };

#define CASE(name, expression)                       \
  double name(double x, double y, double z) {        \
    dvec3 u = dvec3(x, y, z), v = dvec3(z, x, y);    \
    dmat2 m = dmat2(y, x, z, 20);                    \
    double whole;                                    \
    int exponent;                                    \
    return double(expression);                       \
  }
CASE(of_sin, sin(x))
CASE(of_cos, cos(x))
CASE(of_tan, tan(x))
CASE(of_asin, asin(x))
CASE(of_acos, acos(x))
CASE(of_atan, atan(x))
CASE(of_sinh, sinh(x))
CASE(of_cosh, cosh(x))
CASE(of_tanh, tanh(x))
CASE(of_exp, exp(x))
CASE(of_exp2, exp2(x))
CASE(of_log, log(x))
CASE(of_log2, log2(x))
CASE(of_radians, radians(x))
CASE(of_degrees, degrees(x))
CASE(of_sqrt, sqrt(x))
CASE(of_pow, pow(y, z))
CASE(of_abs, abs(z))
CASE(of_sign, sign(z))
CASE(of_floor, floor(z))
CASE(of_ceil, ceil(z))
CASE(of_trunc, trunc(z))
CASE(of_min, min(y, z))
CASE(of_max, max(y, z))
CASE(of_clamp, clamp(z, x, y))
CASE(of_step, step(y, z))
CASE(of_smoothstep, smoothstep(x, y, z))
CASE(of_fma, fma(x, y, z))
CASE(of_length, length(u))
CASE(of_distance, distance(u, v))
CASE(of_normalize, normalize(u).y)
CASE(of_dot, dot(u, v))
CASE(of_cross, cross(u, v).x)
CASE(of_reflect, reflect(u, v).x)
CASE(of_refract, refract(normalize(u), normalize(v), x).x)
CASE(of_determinant, determinant(m))
CASE(of_asinh, asinh(x))
CASE(of_acosh, acosh(y))
CASE(of_atanh, atanh(x))
CASE(of_atan2, atan(y, z))
CASE(of_inversesqrt, inversesqrt(x))
CASE(of_round, round(z))
CASE(of_roundEven, roundEven(z))
CASE(of_fract, fract(z))
CASE(of_mod, mod(z, x))
CASE(of_modf, modf(z, whole))
CASE(of_frexp, frexp(z, exponent))
CASE(of_ldexp, ldexp(x, int(z)))
CASE(of_mix, mix(y, z, x))
CASE(of_faceforward, faceforward(u, v, u).x)
CASE(of_isnan, isnan(z))
CASE(of_isinf, isinf(y * 1e100lf))
CASE(of_transpose, transpose(m)[0][1])
CASE(of_inverse, inverse(m)[0][0])
CASE(of_product, (m * dvec2(x, y)).x)
CASE(of_outerProduct, outerProduct(u, v)[0][0])
CASE(of_matrixCompMult, matrixCompMult(m, m)[0][0])

void main() {
  const uint i = gl_GlobalInvocationID.x;
  outputs[i] = SELECTED(inputs[3 * i], inputs[3 * i + 1], inputs[3 * i + 2]);
}
