// Every function that HLSL and Slang take doubles for, each as an entry point.
[[vk::binding(0)]] RWStructuredBuffer<double> inputs;
[[vk::binding(1)]] RWStructuredBuffer<double> outputs;

#ifdef __SLANG__
#define COMPUTE [shader("compute")]
#else
#define COMPUTE
#endif

#define CASE(name, expression)                                                              \
  COMPUTE [numthreads(64, 1, 1)] void name(uint3 id : SV_DispatchThreadID) {                \
    double x = inputs[3 * id.x], y = inputs[3 * id.x + 1], z = inputs[3 * id.x + 2];        \
    double3 u = double3(x, y, z), v = double3(z, x, y);                                     \
    double2x2 m = double2x2(y, x, z, 20);                                                   \
    double whole, other;                                                                    \
    int exponent;                                                                           \
    outputs[id.x] = double(expression);                                                     \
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
CASE(of_atan2, atan2(y, z))
CASE(of_log10, log10(x))
CASE(of_inversesqrt, rsqrt(x))
CASE(of_rcp, rcp(y))
CASE(of_round, round(z))
CASE(of_fract, frac(z))
CASE(of_fmod, fmod(z, x))
CASE(of_modf, modf(z, whole))
CASE(of_mix, lerp(y, z, x))
CASE(of_mad, mad(x, y, z))
CASE(of_saturate, saturate(z))
CASE(of_faceforward, faceforward(u, v, u).x)
CASE(of_isnan, isnan(z))
CASE(of_isinf, isinf(y * 1e100L))
CASE(of_isfinite, isfinite(y * 1e100L))
CASE(of_sincos, (sincos(x, whole, other), whole + other))
#ifdef __SLANG__
CASE(of_determinant, determinant(m))
CASE(of_frexp, frexp(z, exponent))
CASE(of_ldexp, ldexp(x, trunc(z)))
CASE(of_transpose, transpose(m)[0][1])
CASE(of_product, mul(double2(x, y), m).x)
CASE(of_asinh, asinh(x))
CASE(of_acosh, acosh(y))
CASE(of_atanh, atanh(x))
CASE(of_exp10, exp10(x))
CASE(of_sinpi, sinpi(x))
CASE(of_cospi, cospi(x))
CASE(of_tanpi, tanpi(x))
CASE(of_roundEven, rint(z))
CASE(of_copysign, copysign(y, z))
CASE(of_fdim, fdim(y, z))
CASE(of_powr, powr(y, z))
CASE(of_median3, median3(x, y, z))
CASE(of_min3, min3(x, y, z))
CASE(of_max3, max3(x, y, z))
CASE(of_nextafter, nextafter(x, y))
CASE(of_log10Product, log10(x) * log10(y))
CASE(of_log10Times, z * log10(y) * 3)
CASE(of_overLog10, 6 / log10(y))
CASE(of_exp10OfLog10, exp10(0.5l * log10(y)))
CASE(of_sinpiOfLog10, sinpi(log10(y)))
#endif
