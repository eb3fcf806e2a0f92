// Finance. Each invocation prices a few contracts on one share, by closed formulas, a Fourier
// integral, a tree and a grid, and gives the sum of the prices and sensitivities.

[[vk::binding(0)]] StructuredBuffer<double2> inputs;
[[vk::binding(1)]] RWStructuredBuffer<double> outputs;

static const double PI = 3.141592653589793l;

struct Complex {
  double re;
  double im;

  __init(double real, double imaginary = 0) {
    re = real;
    im = imaginary;
  }

  double norm() { return re * re + im * im; }
}

Complex operator+(Complex a, Complex b) { return Complex(a.re + b.re, a.im + b.im); }
Complex operator-(Complex a, Complex b) { return Complex(a.re - b.re, a.im - b.im); }
Complex operator*(double a, Complex b) { return Complex(a * b.re, a * b.im); }
Complex operator*(Complex a, Complex b) {
  return Complex(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}
Complex operator/(Complex a, Complex b) { return (1 / b.norm()) * (a * Complex(b.re, -b.im)); }

Complex complexExp(Complex z) { return exp(z.re) * Complex(cos(z.im), sin(z.im)); }
Complex complexLog(Complex z) { return Complex(0.5l * log(z.norm()), atan2(z.im, z.re)); }
Complex complexSqrt(Complex z) {
  double angle = 0.5l * atan2(z.im, z.re);
  return sqrt(sqrt(z.norm())) * Complex(cos(angle), sin(angle));
}

double density(double x) { return exp(-0.5l * x * x) * rsqrt(2 * PI); }

// The normal distribution, by a series whose terms all have one sign.
double cumulative(double x) {
  if (abs(x) > 7) return x > 0 ? 1.0l : 0.0l;
  double term = x, sum = x;
  for (int n = 3; n < 200; n += 2) {
    term *= x * x / n;
    sum += term;
    if (abs(term) <= 1e-17l * abs(sum)) break;
  }
  return 0.5l + sum * density(x);
}

// The rate of interest for each term, in Nelson and Siegel's form.
struct Curve {
  double level;
  double slope;
  double hump;
  double scale;

  double rate(double years) {
    double t = years / scale, decay = exp(-t);
    return level + (slope + hump) * (1 - decay) / t - hump * decay;
  }
}

struct Market {
  double spot;
  double rate;
  double dividend;
  double volatility;

  double forward(double years) { return spot * exp((rate - dividend) * years); }
}

struct Quote {
  double price;
  double delta;
  double gamma;
  double vega;
}

interface IPayoff {
  double at(double spot);
}

struct Put : IPayoff {
  double strike;
  double at(double spot) { return max(strike - spot, 0.0l); }
}

struct Spread : IPayoff {
  double low;
  double high;
  double at(double spot) { return clamp(spot, low, high) - low; }
}

Quote europeanCall(Market m, double strike, double years) {
  double width = m.volatility * sqrt(years);
  double d1 = log(m.forward(years) / strike) / width + 0.5l * width;
  double carry = exp(-m.dividend * years);
  Quote q;
  q.delta = carry * cumulative(d1);
  q.price = m.spot * q.delta - strike * exp(-m.rate * years) * cumulative(d1 - width);
  q.gamma = carry * density(d1) / (m.spot * width);
  q.vega = m.spot * carry * density(d1) * sqrt(years);
  return q;
}

// A call that dies if the share falls to `barrier`, by the method of images.
double downAndOutCall(Market m, double strike, double barrier, double years) {
  if (m.spot <= barrier) return 0;
  Market image = m;
  image.spot = barrier * barrier / m.spot;
  double power = 2 * (m.rate - m.dividend) / (m.volatility * m.volatility) - 1;
  return europeanCall(m, strike, years).price -
         pow(barrier / m.spot, power) * europeanCall(image, strike, years).price;
}

double impliedVolatility(Market m, double strike, double years, double price) {
  for (int k = 0; k < 8; k++) {
    Quote q = europeanCall(m, strike, years);
    double correction = clamp((q.price - price) / q.vega, -0.1l, 0.1l);
    m.volatility = max(m.volatility - correction, 0.05l);
    if (abs(correction) < 1e-13l) break;
  }
  return m.volatility;
}

// Heston's model, in which the variance wanders.
struct Heston {
  double variance;
  double mean;
  double reversion;
  double noise;
  double correlation;

  // The characteristic function of the log return, at u - i/2.
  Complex characteristic(double u, double years) {
    Complex one = Complex(1.0l);
    Complex b = Complex(reversion - 0.5l * correlation * noise, -correlation * noise * u);
    Complex d = complexSqrt(b * b + Complex(noise * noise * (u * u + 0.25l)));
    Complex g = (b - d) / (b + d);
    Complex decay = complexExp(-years * d);
    Complex drift = years * (b - d) - 2.0l * complexLog((one - g * decay) / (one - g));
    Complex load = (b - d) * (one - decay) / (one - g * decay);
    return complexExp((1 / (noise * noise)) * (reversion * mean * drift + variance * load));
  }

  // The difference from a constant variance is smooth, so that a few midpoints integrate it.
  double call(Market m, double strike, double years) {
    double forward = m.forward(years), moneyness = log(forward / strike);
    double total = m.volatility * m.volatility * years;
    double spacing = 0.4l * rsqrt(total), sum = 0;
    for (int k = 0; k < 16; k++) {
      double u = (k + 0.5l) * spacing, weight = u * u + 0.25l;
      Complex excess = characteristic(u, years) - Complex(exp(-0.5l * total * weight));
      sum += (complexExp(Complex(0.0l, u * moneyness)) * excess).re / weight;
    }
    return europeanCall(m, strike, years).price -
           sqrt(forward * strike) * exp(-m.rate * years) * spacing * sum / PI;
  }
}

// A contract that may be used at any time, on a binomial tree.
double american<P : IPayoff, let N : int>(Market m, P payoff, double years) {
  double dt = years / N, up = exp(m.volatility * sqrt(dt));
  double chance = (exp((m.rate - m.dividend) * dt) - 1 / up) / (up - 1 / up);
  double discount = exp(-m.rate * dt);
  double values[N + 1];
  for (int i = 0; i <= N; i++) values[i] = payoff.at(m.spot * pow(up, double(2 * i - N)));
  double lowest = m.spot * pow(up, double(-N));
  for (int level = N - 1; level >= 0; level--) {
    lowest *= up;
    double spot = lowest;
    for (int i = 0; i <= level; i++) {
      values[i] = max(discount * lerp(values[i], values[i + 1], chance), payoff.at(spot));
      spot *= up * up;
    }
  }
  return values[0];
}

// Implicit steps on a grid in the logarithm of the price, with a volatility that smiles.
double onGrid<P : IPayoff>(Market m, P payoff, double years) {
  static const int NODES = 13;
  static const int STEPS = 4;
  double dx = 0.6l * m.volatility * sqrt(years), dt = years / STEPS;
  double values[NODES], factors[NODES];
  double3 bands[NODES];
  for (int i = 0; i < NODES; i++) {
    double x = (i - NODES / 2) * dx;
    double sigma = m.volatility * (1 - 0.3l * tanh(x) + 0.1l * (cosh(x) - 1));
    double diffusion = 0.5l * sigma * sigma / (dx * dx);
    double drift = (m.rate - m.dividend - 0.5l * sigma * sigma) / (2 * dx);
    bands[i] = double3(0, 1, 0) + dt * double3(drift - diffusion, 2 * diffusion + m.rate, -drift - diffusion);
    values[i] = payoff.at(m.spot * exp(x));
  }
  bands[0] = bands[NODES - 1] = double3(0, 1 + m.rate * dt, 0);
  for (int n = 0; n < STEPS; n++) {
    factors[0] = 0;
    values[0] /= bands[0].y;
    for (int i = 1; i < NODES; i++) {
      double pivot = bands[i].y - bands[i].x * factors[i - 1];
      factors[i] = bands[i].z / pivot;
      values[i] = (values[i] - bands[i].x * values[i - 1]) / pivot;
    }
    for (int i = NODES - 2; i >= 0; i--) values[i] -= factors[i] * values[i + 1];
  }
  return values[NODES / 2];
}

[shader("compute")]
[numthreads(256, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
  double2 p = inputs[thread.x];
  double years = 0.5l + 1.5l * p.y, strike = 90 + 20 * p.x;
  Curve curve = {0.04l, -0.02l, 0.01l + 0.02l * p.x, 1.8l};
  Market market = {100.0l, curve.rate(years), 0.012l, 0.2l + 0.15l * frac(5 * p.x + p.y)};
  double variance = market.volatility * market.volatility;
  Heston heston = {variance, 1.1l * variance, 1.5l, 0.25l + 0.1l * p.y, -0.6l};
  Put put = {strike};
  Spread spread = {strike - 5, strike + 15};

  Quote quote = europeanCall(market, strike, years);
  double wandering = heston.call(market, strike, years);
  outputs[thread.x] = quote.price + quote.delta + 100 * quote.gamma + 0.01l * quote.vega + wandering +
                      10 * impliedVolatility(market, strike, years, wandering) +
                      downAndOutCall(market, strike, 75 + 10 * p.y, years) +
                      american<Put, 16>(market, put, years) + onGrid(market, spread, years);
}
