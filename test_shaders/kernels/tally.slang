// Follows particles through a slab that scatters and absorbs, and tallies where they have been.
// Each invocation also keeps the account of its own particle, against which tallies can be checked.

static const uint kCells = 16;
static const double kThickness = 4.0l;  // In mean free paths.
static const double kAlbedo = 0.75l;

struct Tallies {
  // The weight that collides in each cell.
  Atomic<double> collisions[kCells];
  Atomic<double> track_length;
  Atomic<double> uncollided;
  Atomic<double> longest_flight;
};

struct Account {
  double collisions;
  double track_length;
  double uncollided;
  double longest_flight;
};

[[vk::binding(0)]] RWStructuredBuffer<Tallies> tallies;
[[vk::binding(1)]] RWStructuredBuffer<Account> accounts;

// A permuted congruential generator. The result is in (0, 1).
double uniform_draw(inout uint state) {
  state = state * 747796405u + 2891336453u;
  uint word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
  return (double((word >> 22) ^ word) + 0.5l) / 4294967296.0l;
}

// Sums of such scores are exact, so their order does not matter.
double score(double x) { return floor(x * 1073741824.0l) / 1073741824.0l; }

[numthreads(256, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
  uint state = thread.x * 2654435761u;
  Account own = {0, 0, 0, 0};
  double x = 0, cosine = 1, weight = 1;
  for (uint flights = 0; weight > 0.02l; ++flights) {
    double flight = -log(uniform_draw(state));
    own.longest_flight = max(own.longest_flight, flight);
    own.track_length += score(weight * flight);
    tallies[0].track_length.add(score(weight * flight));
    x += cosine * flight;
    if (x < 0 || x >= kThickness) {
      own.uncollided = flights == 0 ? 1 : 0;
      break;
    }
    own.collisions += score(weight);
    tallies[0].collisions[uint(x * (kCells / kThickness))].add(score(weight));
    weight *= kAlbedo;
    cosine = 2 * uniform_draw(state) - 1;
  }
  if (own.uncollided != 0) tallies[0].uncollided.add(1);
  tallies[0].longest_flight.max(own.longest_flight);
  accounts[thread.x] = own;
}
