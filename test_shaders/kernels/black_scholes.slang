// Finance. Each invocation prices a European call by Black and Scholes's formula, takes its
// sensitivities by automatic differentiation, and checks the price by Monte Carlo.
import spirv_fix_f64.math;

struct Contract : IDifferentiable {
  double spot;
  double strike;
  double rate;
  double volatility;
  double years;
}

struct Quote {
  double price;
  // By each member of the contract: delta, the dual delta, rho, vega and minus theta.
  Contract.Differential slopes;
  double gamma;
  double simulated;
  double standard_error;
}

[[vk::binding(0)]] StructuredBuffer<Contract> contracts;
[[vk::binding(1)]] RWStructuredBuffer<Quote> quotes;

static const uint PATHS = 4096;

[Differentiable]
double price(Contract c) {
  double width = c.volatility * sqrt(c.years);
  double d1 = (log(c.spot / c.strike) + c.rate * c.years) / width + 0.5l * width;
  return c.spot * normcdf(d1) - c.strike * exp(-c.rate * c.years) * normcdf(d1 - width);
}

static const Contract.Differential ALONG_SPOT = {1, 0, 0, 0, 0};

[Differentiable]
double delta(Contract c) { return fwd_diff(price)(diffPair(c, ALONG_SPOT)).d; }

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
  Contract c = contracts[thread.x];
  Quote quote;
  quote.price = price(c);
  var pair = diffPair(c);
  bwd_diff(price)(pair, 1.0l);
  quote.slopes = pair.d;
  quote.gamma = fwd_diff(delta)(diffPair(c, ALONG_SPOT)).d;

  // Every contract sees the same draws, as is usual where prices are compared.
  double width = c.volatility * sqrt(c.years);
  double drift = c.rate * c.years - 0.5l * width * width;
  double sum = 0, squares = 0;
  uint state = 1;
  for (uint path = 0; path < PATHS; ++path) {
    state = state * 1664525 + 1013904223;
    double normal = normcdfinv((state + 0.5l) / 4294967296.0l);
    double payoff = max(c.spot * exp(drift + width * normal) - c.strike, 0.0l);
    sum += payoff;
    squares += payoff * payoff;
  }
  double mean = sum / PATHS, discount = exp(-c.rate * c.years);
  quote.simulated = discount * mean;
  quote.standard_error = discount * sqrt((squares / PATHS - mean * mean) / (PATHS - 1));
  quotes[thread.x] = quote;
}
