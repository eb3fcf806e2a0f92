// A Monte Carlo walk. SplitMix64 seeds each walker's xoshiro256**, and a Lehmer generator modulo a
// prime, which jumps ahead by squaring, gives it a start of its own.
[[vk::binding(0)]] StructuredBuffer<uint64_t> seeds;

struct Tally {
  int64_t2 position;
  uint64_t checksum;
  double energy;
};
[[vk::binding(1)]] RWStructuredBuffer<Tally> tallies;

uint64_t splitMix(inout uint64_t state) {
  state += 0x9e3779b97f4a7c15ull;
  uint64_t z = state;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ull;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebull;
  return z ^ (z >> 31);
}

uint64_t rotate(uint64_t x, int count) { return (x << count) | (x >> (64 - count)); }

struct Xoshiro {
  uint64_t s[4];

  __init(uint64_t seed) {
    for (int i = 0; i < 4; i++) s[i] = splitMix(seed);
  }

  [mutating] uint64_t next() {
    uint64_t result = rotate(s[1] * 5, 7) * 9;
    uint64_t t = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= t;
    s[3] = rotate(s[3], 45);
    return result;
  }

  [mutating] double uniform01() { return double(next() >> 11) / 9007199254740992.0l; }
};

uint64_t lehmer(uint64_t steps) {
  uint64_t result = 1;
  for (uint64_t factor = 279470273; steps != 0; steps >>= 1) {
    if ((steps & 1) != 0) result = result * factor % 4294967291ull;
    factor = factor * factor % 4294967291ull;
  }
  return result;
}

[numthreads(32, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
  uint64_t seed = seeds[thread.x];
  Xoshiro random = Xoshiro(seed);
  Tally tally = {int64_t2(int64_t(lehmer(seed)), 0), 0xcbf29ce484222325ull, 1.0l};
  for (uint64_t step = 1; step <= 200; step++) {
    uint64_t draw = random.next();
    int64_t stride = int64_t(draw) / int64_t(step << 20);
    switch (uint(draw % 5)) {
      case 0: tally.position.x += stride; break;
      case 1: tally.position.y -= stride; break;
      case 2: tally.position = tally.position.yx / 3; break;
      case 3: tally.position = max(tally.position, -abs(stride)); break;
      default: tally.energy *= random.uniform01(); break;
    }
    tally.checksum = (tally.checksum ^ uint64_t(tally.position.x)) * 0x100000001b3ull;
  }
  tallies[thread.x] = tally;
}
