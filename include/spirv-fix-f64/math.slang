// C's math functions on double, its vectors and its matrices, with derivatives for autodiff:
//
//   import spirv_fix_f64.math;
//
// They compile to instructions that no Vulkan driver takes, so the module must go through
// spirv-fix-f64, or run under its layer. See docs/slang.md.
module math;

static const double kPi = 3.141592653589793l;
static const double kLn10 = 2.302585092994046l;
static const double kLog10E = 0.4342944819032518l;
static const double kTwoByRootPi = 1.1283791670955126l;
static const double kOneByRootTwoPi = 0.3989422804014327l;
static const double kTwoTo54 = 18014398509481984.0l;

// What is public and not for shaders to use has a long name, which cannot clash with theirs.
public struct spirv_fix_f64_unused {}
#define FORWARD(name) spirv_fix_f64_##name##_forward
#define BACKWARD(name) spirv_fix_f64_##name##_backward

#define DUAL DifferentialPair<double>
#define SMOOTH [Differentiable] [__NoSideEffect] [PreferRecompute] [ForceInline]
#define OPENCL(number) [__readNone] [[vk::spirv_instruction(number, "OpenCL.std")]]
#define WITH_DERIVATIVES(name) \
  [ForwardDerivative(FORWARD(name))] [BackwardDerivative(BACKWARD(name))] \
  [PreferRecompute] [ForceInline] [__readNone]

// Overloads for vectors and matrices. `ARGUMENTS` takes what to put after each name.
#define ONE(before, after) before x after
#define TWO(before, after) before x after, before y after
#define VECTOR vector<double, N>
#define MATRIX matrix<double, N, M>
// Unless these are inlined before autodiff, Slang 2026.12 crashes on bwd_diff of their fwd_diff.
#define INLINED [Differentiable] [__NoSideEffect] [PreferRecompute] [__unsafeForceInlineEarly]
// Where just one overload is not generic, fwd_diff(name) takes it before it looks at the arguments.
// The unused one makes two, so that vectors and Slang's own forms for floats are considered.
#define ON_EACH(name, ARGUMENTS)                                                  \
  SMOOTH public void name(spirv_fix_f64_unused unused) {}                         \
  INLINED public VECTOR name<let N : int>(ARGUMENTS(VECTOR, )) {                  \
    VECTOR result;                                                                \
    [ForceUnroll] for (int i = 0; i < N; ++i) result[i] = name(ARGUMENTS(, [i])); \
    return result;                                                                \
  }                                                                               \
  INLINED public MATRIX name<let N : int, let M : int>(ARGUMENTS(MATRIX, )) {     \
    MATRIX result;                                                                \
    [ForceUnroll] for (int i = 0; i < N; ++i) result[i] = name(ARGUMENTS(, [i])); \
    return result;                                                                \
  }

// `value` and `slope` are expressions in x. A slope can be differentiated again.
#define DEFINE_UNARY(name, value, slope)                                                        \
  WITH_DERIVATIVES(name) public double name(double x) { return value; }                         \
  SMOOTH double name##_slope(double x) { return slope; }                                        \
  SMOOTH public DUAL FORWARD(name)(DUAL x) { return DUAL(name(x.p), name##_slope(x.p) * x.d); } \
  SMOOTH public void BACKWARD(name)(inout DUAL x, double d) {                                   \
    x = DUAL(x.p, name##_slope(x.p) * d);                                                       \
  }                                                                                             \
  ON_EACH(name, ONE)

#define UNARY(name, number, slope)               \
  OPENCL(number) double name##_opencl(double x); \
  DEFINE_UNARY(name, name##_opencl(x), slope)

// OpenCL.std lacks four, which are its lgamma_r with a code in place of the pointer.
OPENCL(36) double coded(double x, int code);
#define CODED(name, code, slope) DEFINE_UNARY(name, coded(x, code), slope)

// `gradient` is an expression in x and y. That of a remainder overflows with its quotient, which
// must not matter where y stands still.
#define BINARY(name, number, gradient)                                                          \
  OPENCL(number) double name##_opencl(double x, double y);                                      \
  WITH_DERIVATIVES(name) public double name(double x, double y) { return name##_opencl(x, y); } \
  SMOOTH double2 name##_gradient(double x, double y) { return gradient; }                       \
  SMOOTH public DUAL FORWARD(name)(DUAL x, DUAL y) {                                            \
    let slopes = name##_gradient(x.p, y.p);                                                     \
    let by_y = select(isinf(slopes.y) && y.d == 0, 0.0l, slopes.y * y.d);                       \
    return DUAL(name(x.p, y.p), slopes.x * x.d + by_y);                                         \
  }                                                                                             \
  SMOOTH public void BACKWARD(name)(inout DUAL x, inout DUAL y, double d) {                     \
    let slopes = name##_gradient(x.p, y.p);                                                     \
    x = DUAL(x.p, slopes.x * d);                                                                \
    y = DUAL(y.p, slopes.y * d);                                                                \
  }                                                                                             \
  ON_EACH(name, TWO)

// The first 26 bits of x, whose square is exact.
[__readNone] [ForceInline]
double head_of(double x) {
  uint low, high;
  asuint(x, low, high);
  return asdouble(low & 0xf8000000, high);
}

// exp(-scale x^2), for a scale of 1 or 1/2. To round x^2 would cost x^2 ULP, so with h = head_of(x)
// this is exp(-scale h^2) exp(-scale (x - h)(x + h)). From 40 on it is 0, and x is cut off
// there so that no derivative meets an infinity.
SMOOTH double bell(double x, no_diff double scale) {
  let near = select(abs(x) > 40, 40.0l, x);
  let head = no_diff head_of(near);
  return exp(-scale * head * head) * exp(-scale * (near - head) * (near + head));
}

SMOOTH double erf_density(double x) { return kTwoByRootPi * bell(x, 1); }
SMOOTH double normal_density(double x) { return kOneByRootTwoPi * bell(x, 0.5l); }

// The slope of an inverse at y is 1 / density(y), but the rounding of y would cost that 2 y^2 ULP.
// The tail beyond y is off by the same factor, and `wanted` is what it should be.
SMOOTH double inverse_slope(double density, no_diff double tail, no_diff double wanted) {
  return select(wanted == 0, 1.0l, tail / wanted) / density;
}
SMOOTH double erf_inverse_slope(double y, no_diff double wanted) {
  return inverse_slope(erf_density(y), detach(erfc(abs(y))), wanted);
}
SMOOTH double normal_inverse_slope(double y, no_diff double wanted) {
  return inverse_slope(normal_density(y), detach(normcdf(-abs(y))), wanted);
}

SMOOTH double square(double x) { return x * x; }

// The origin has no gradient, and gets 0. The scale keeps the distance a normal number.
WITH_DERIVATIVES(direction)
double2 direction(double x, double y) {
  let scaled = double2(x, y) * select(abs(x) > 1 || abs(y) > 1, 0.5l, kTwoTo54);
  let distance = hypot(scaled.x, scaled.y);
  return scaled / select(distance == 0, 1.0l, distance);
}

// The Hessian of hypot times `step`. Slang's rule for a quotient would square the distance, and
// overflow.
SMOOTH double2 turn(double x, double y, double2 step) {
  let across = direction(-y, x);
  let distance = hypot(x, y);
  return across / select(distance == 0, 1.0l, distance) * (across.x * step.x + across.y * step.y);
}
SMOOTH DifferentialPair<double2> FORWARD(direction)(DUAL x, DUAL y) {
  return diffPair(direction(x.p, y.p), turn(x.p, y.p, double2(x.d, y.d)));
}
SMOOTH void BACKWARD(direction)(inout DUAL x, inout DUAL y, double2 d) {
  let turned = turn(x.p, y.p, d);
  x = DUAL(x.p, turned.x);
  y = DUAL(y.p, turned.y);
}

// Of rest = x - n y, for a whole number n. The difference x - rest can overflow, so each is divided
// by y first. Small arguments are scaled, so that their rest is no subnormal for a driver to flush.
#define GRADIENT_OF_REST(name)                                                  \
  [__readNone] [ForceInline] double2 gradient_of_##name(double x, double y) {   \
    let at = double2(x, y) * select(abs(x) > 1 || abs(y) > 1, 1.0l, kTwoTo54);  \
    return double2(1, -round(at.x / at.y - name(at.x, at.y) / at.y));           \
  }
GRADIENT_OF_REST(fmod)
GRADIENT_OF_REST(remainder)

// The asymptotic series of psi has the coefficients B(2n) / 2n, here from n = 8 down to 1.
// It serves from kSteps on.
static const double kSeries[] = {-3617.0l / 8160, 1.0l / 12,  -691.0l / 32760, 1.0l / 132,
                                 -1.0l / 240,     1.0l / 252, -1.0l / 120,     1.0l / 12};
static const int kSteps = 10;

// For x > 0, as psi(x) - psi(r), where r = 1.4616... is its zero. With d = x - r, z = x + 10 and
// s = r + 10, the recurrence and the asymptotic series give
//   psi(x) = sum over k < 10 of d / ((x + k)(r + k))
//            + log1p(d / s) + d / (2 z s) + P(1 / s^2) - P(1 / z^2),
// where P has the coefficients kSeries. Each part is d times a positive number, so that nothing
// cancels. The first term that P leaves out is below 0.05 ULP.
[__readNone] [ForceInline]
double digamma_of_positive(double x) {
  static const double kRoot = 1.4616321449683622l;
  static const double kRootTail = 9.549995429965697e-17l;
  // The select keeps Slang's optimizer from adding the two constants first.
  let d = (x - kRoot) - select(x < 4, kRootTail, 0.0l);
  let by_z = 1 / (x + kSteps);
  let by_s = 1 / (kRoot + kSteps);

  // The divided difference (P(u) - P(v)) / (u - v), by Horner's rule.
  double at_s = 0, quotient = 0;
  [ForceUnroll]
  for (int n = 0; n < 8; ++n) {
    at_s = at_s * (by_s * by_s) + kSeries[n];
    quotient = quotient * (by_z * by_z) + at_s;
  }
  // Not d * by_z, since by_z can be subnormal.
  double sum = d / (x + kSteps) * by_s * (0.5l + (by_z + by_s) * quotient);
  [ForceUnroll]
  for (int k = kSteps - 1; k >= 0; --k) sum += d / (x + k) * (1 / (kRoot + k));
  return select(isinf(x), x, log1p(d * by_s) + sum);
}

// psi(x), the derivative of lgamma. Below 0 it is psi(1 - x) - pi cot(pi x).
[__readNone] [ForceInline]
double psi(double x) {
  let positive = digamma_of_positive(select(x < 0, 1 - x, x));
  return x < 0 ? positive - kPi * cospi(x) / sinpi(x) : positive;
}

// For x > 0, with z = x + 10:
//   psi'(x) = sum over k < 10 of 1 / (x + k)^2 + 1 / z + 1 / (2 z^2) + sum of B(2n) / z^(2n + 1).
// The first term left out is below 0.05 ULP. To differentiate psi's formula would square z.
SMOOTH double trigamma_of_positive(double x) {
  let by_z = 1 / (x + kSteps);
  double series = 0;
  [ForceUnroll]
  for (int n = 0; n < 8; ++n) series = series * square(by_z) + 2 * (8 - n) * kSeries[n];
  double sum = by_z + square(by_z) * (0.5l + by_z * series);
  [ForceUnroll]
  for (int k = kSteps - 1; k >= 0; --k) sum += square(1 / (x + k));
  return sum;
}

// Below 0 it is (pi / sin(pi x))^2 - psi'(1 - x).
SMOOTH double trigamma(double x) {
  let positive = trigamma_of_positive(select(x < 0, 1 - x, x));
  return x < 0 ? square(kPi / sinpi(x)) - positive : positive;
}

DEFINE_UNARY(digamma, psi(x), trigamma(x))
UNARY(cbrt, 11, 1 / (3 * square(cbrt(x))))
UNARY(cospi, 16, -kPi * sinpi(x))
UNARY(erfc, 17, -erf_density(x))
UNARY(erf, 18, erf_density(x))
UNARY(exp10, 21, kLn10 * exp10(x))
UNARY(expm1, 22, exp(x))
UNARY(lgamma, 35, digamma(x))
UNARY(log10, 39, kLog10E / x)
UNARY(log1p, 40, 1 / (1 + x))
UNARY(sinpi, 60, kPi * cospi(x))
UNARY(tanpi, 64, kPi * (1 + square(tanpi(x))))
UNARY(tgamma, 65, tgamma(x) * digamma(x))
CODED(erfinv, 1, erf_inverse_slope(erfinv(x), detach(1 - abs(x))))
CODED(erfcinv, 2, -erf_inverse_slope(erfcinv(x), detach(min(x, 2 - x))))
CODED(normcdf, 3, normal_density(x))
CODED(normcdfinv, 4, normal_inverse_slope(normcdfinv(x), detach(min(x, 1 - x))))
BINARY(fmod, 29, no_diff gradient_of_fmod(x, y))
BINARY(hypot, 32, direction(x, y))
BINARY(remainder, 51, no_diff gradient_of_remainder(x, y))
