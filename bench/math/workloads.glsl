// What the benchmark computes. CUDA compiles this same text, less the suffix of the literals.

// The cost of the harness itself.
WORKLOAD(empty) { return x; }
// Runs on arguments that all take the rare path.
WORKLOAD(huge_sin) { return sin(x); }

// Legal on doubles, and repaired unless the device is known to get them right.
WORKLOAD(sqrt) { return sqrt(x); }
WORKLOAD(inverse_sqrt) { return inversesqrt(x); }
WORKLOAD(divide) { return y / x; }
WORKLOAD(divide_by_3) { return x / 3; }
WORKLOAD(mod) { return mod(x, y); }
WORKLOAD(trunc) { return trunc(x); }
WORKLOAD(floor) { return floor(x); }
WORKLOAD(round) { return round(x); }
WORKLOAD(round_even) { return roundEven(x); }
WORKLOAD(fract) { return fract(x); }
WORKLOAD(ldexp) { return ldexp(x, int(y)); }
WORKLOAD(frexp) { int exponent; return frexp(x, OUT exponent); }
WORKLOAD(through_float) { return double(float(x)); }
WORKLOAD(through_int) { return double(int(x)); }
WORKLOAD(min) { return min(x, y); }
WORKLOAD(compare) { return x < y ? x : 2 * y; }
WORKLOAD(length) { return LENGTH(x, y); }
WORKLOAD(polynomial) { return ((x * y + 3) * x + y) * x + x * y - 5; }

WORKLOAD(sin) { return sin(x); }
WORKLOAD(cos) { return cos(x); }
WORKLOAD(tan) { return tan(x); }
WORKLOAD(asin) { return asin(x); }
WORKLOAD(acos) { return acos(x); }
WORKLOAD(atan) { return atan(x); }
WORKLOAD(atan2) { return atan2(x, y); }
WORKLOAD(sinh) { return sinh(x); }
WORKLOAD(cosh) { return cosh(x); }
WORKLOAD(tanh) { return tanh(x); }
WORKLOAD(asinh) { return asinh(x); }
WORKLOAD(acosh) { return acosh(x); }
WORKLOAD(atanh) { return atanh(x); }
WORKLOAD(exp) { return exp(x); }
WORKLOAD(exp2) { return exp2(x); }
WORKLOAD(log) { return log(x); }
WORKLOAD(log2) { return log2(x); }
WORKLOAD(pow) { return pow(x, y); }

WORKLOAD(erfc) { return erfc(x); }
WORKLOAD(erfinv) { return erfinv(x); }
WORKLOAD(erfcinv) { return erfcinv(x); }
WORKLOAD(normcdf) { return normcdf(x); }
WORKLOAD(normcdfinv) { return normcdfinv(x); }
WORKLOAD(cbrt) { return cbrt(x); }
WORKLOAD(hypot) { return hypot(x, y); }
WORKLOAD(tgamma) { return tgamma(x); }
WORKLOAD(lgamma) { return lgamma(x); }
WORKLOAD(log1p) { return log1p(x); }
WORKLOAD(expm1) { return expm1(x); }
WORKLOAD(log10) { return log10(x); }
WORKLOAD(exp10) { return exp10(x); }
WORKLOAD(sinpi) { return sinpi(x); }
WORKLOAD(cospi) { return cospi(x); }
WORKLOAD(tanpi) { return tanpi(x); }
WORKLOAD(erf) { return erf(x); }
WORKLOAD(fmod) { return fmod(x, y); }
WORKLOAD(remainder) { return remainder(x, y); }

#define PI 3.141592653589793lf

// A neutron's energy in MeV from the Watt fission spectrum. x and y are uniform in (0, 1), and the
// other two uniforms are made from them, so that no random number generator is timed.
WORKLOAD(watt) {
  const double a = 0.988lf, b = 2.249lf;
  const double c = cos(PI / 2 * (0.5lf * (x + y)));
  const double w = -a * (log(x) + log(y) * c * c);
  return w + a * a * b / 4 + (2 * x * y - 1) * sqrt(a * a * b * w);
}

// Two normal deviates from two uniforms.
WORKLOAD(box_muller) {
  const double radius = sqrt(-2 * log(x)), angle = 2 * PI * y;
  return radius * cos(angle) + 2 * (radius * sin(angle));
}

// Abramowitz and Stegun's formula 26.2.17, as is usual in this benchmark.
HELPER double NormalDistribution(const double d) {
  const double t = 1 / (1 + 0.2316419lf * abs(d));
  const double series = t * (0.31938153lf + t * (-0.356563782lf + t * (1.781477937lf +
                        t * (-1.821255978lf + t * 1.330274429lf))));
  const double tail = 0.3989422804014327lf * exp(-0.5lf * d * d) * series;
  return d > 0 ? 1 - tail : tail;
}

// The price of a European call on a stock at x, with y years to run.
WORKLOAD(black_scholes) {
  const double strike = 100.0lf, rate = 0.02lf, volatility = 0.3lf;
  const double spread = volatility * sqrt(y);
  const double d = (log(x * (1 / strike)) + (rate + volatility * volatility / 2) * y) / spread;
  return x * NormalDistribution(d) - strike * exp(-rate * y) * NormalDistribution(d - spread);
}

// Kilometres from latitude x and longitude y, in degrees, to latitude y / 2 and longitude 2 x.
WORKLOAD(haversine) {
  const double from = PI / 180 * x, to = PI / 360 * y, east = PI / 180 * (2 * x - y);
  const double north_sine = sin(0.5lf * (to - from)), east_sine = sin(0.5lf * east);
  const double h = north_sine * north_sine + cos(from) * cos(to) * east_sine * east_sine;
  return 2 * 6371.0lf * asin(sqrt(h));
}

// The product of y + i x and the twiddle factor for the fraction x of a turn.
WORKLOAD(fft_twiddles) {
  const double angle = -2 * PI * x;
  const double c = cos(angle), s = sin(angle);
  return (y * c - x * s) + 2 * (y * s + x * c);
}
