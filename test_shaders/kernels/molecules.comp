#version 450
#extension GL_GOOGLE_include_directive : require
#include "spirv-fix-f64/math.glsl"

// Molecular dynamics. A workgroup holds 16 periodic boxes, each with a charged chain of 16 beads
// in a heat bath. Each invocation moves one bead, and gives a sum of what it has measured.

layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Inputs { dvec2 inputs[]; };
layout(binding = 1) writeonly buffer Outputs { double outputs[]; };

const uint BEADS = 16;
const int STEPS = 6;
const int BINS = 8;
const int MAX_NEIGHBOURS = 10;
const int REBUILD_EVERY = 3;

const double PI = 3.141592653589793lf;
const double DT = 0.004lf;
const double CUTOFF = 2.0lf;
const double SKIN = 0.2lf;
const double FRICTION = 0.7lf;
const double TEMPERATURE = 1.1lf;
const double SCREENING = 0.8lf;
const double BOND_LENGTH = 1.12lf;
const double BOND_DEPTH = 12.0lf;
const double BOND_WIDTH = 1.6lf;
const double BEND_STIFFNESS = 2.5lf;
const double BEND_ANGLE = 2.0lf;

struct Species {
  double mass;
  double sigma;
  double epsilon;
  double charge;
};

const Species SPECIES[3] = Species[](Species(1.0lf, 1.0lf, 1.0lf, 0.0lf),
                                     Species(1.4lf, 0.92lf, 0.8lf, 0.6lf),
                                     Species(0.7lf, 0.88lf, 1.3lf, -0.6lf));

shared dvec3 positions[256];
shared double partial[256];
shared uint kinds[256];
shared uint contacts[256 / BEADS];

uint lane;
uint first;
dvec3 box;
uvec4 rng;
bool haveSpare = false;
double spare;
double potential;
double virial;
uint neighbours[MAX_NEIGHBOURS];
int neighbourCount;

uint scramble(uint h) {
  h = (h ^ (h >> 16)) * 0x9e3779b1u;
  h = (h ^ (h >> 13)) * 0x7f4a7c15u;
  return h ^ (h >> 16);
}

void seed(uint id) {
  for (int k = 0; k < 4; k++) rng[k] = scramble(4 * id + k + 1) | 1u;
}

// Marsaglia's xorshift on 128 bits.
uint nextWord() {
  uint t = rng.x ^ (rng.x << 11);
  rng.xyz = rng.yzw;
  rng.w ^= (rng.w >> 19) ^ t ^ (t >> 8);
  return rng.w;
}

// In (0, 1), with 52 random bits.
double nextUniform() {
  double high = double(nextWord() >> 6);
  double low = double(nextWord() >> 6);
  return (high * 67108864.0lf + low + 0.5lf) / 4503599627370496.0lf;
}

double nextNormal() {
  if (haveSpare) {
    haveSpare = false;
    return spare;
  }
  double radius = sqrt(-2 * log(nextUniform()));
  double angle = 2 * PI * nextUniform();
  spare = radius * sin(angle);
  haveSpare = true;
  return radius * cos(angle);
}

dvec3 nextNormal3() {
  dvec3 v;
  for (int k = 0; k < 3; k++) v[k] = nextNormal();
  return v;
}

dvec3 nearestImage(dvec3 d) { return d - box * roundEven(d / box); }

dvec3 separation(uint from, uint to) {
  return nearestImage(positions[first + to] - positions[first + from]);
}

// The sum over this invocation's box. Every invocation must call it.
double boxSum(double value) {
  partial[first + lane] = value;
  barrier();
  for (uint stride = BEADS / 2; stride > 0; stride >>= 1) {
    if (lane < stride) partial[first + lane] += partial[first + lane + stride];
    barrier();
  }
  double sum = partial[first];
  barrier();
  return sum;
}

void publish(dvec3 position) {
  barrier();
  positions[first + lane] = position;
  barrier();
}

// Keeps the nearest beads that are not bonded to this one, by insertion.
void buildNeighbours() {
  double distances[MAX_NEIGHBOURS];
  neighbourCount = 0;
  for (uint j = 0; j < BEADS; j++) {
    if (abs(int(j) - int(lane)) <= 1) continue;
    dvec3 d = separation(lane, j);
    double r2 = dot(d, d);
    if (r2 > (CUTOFF + SKIN) * (CUTOFF + SKIN)) continue;

    int slot = neighbourCount;
    while (slot > 0 && distances[slot - 1] > r2) {
      if (slot < MAX_NEIGHBOURS) {
        distances[slot] = distances[slot - 1];
        neighbours[slot] = neighbours[slot - 1];
      }
      slot--;
    }
    if (slot < MAX_NEIGHBOURS) {
      distances[slot] = r2;
      neighbours[slot] = j;
    }
    neighbourCount = min(neighbourCount + 1, MAX_NEIGHBOURS);
  }
}

// Lennard-Jones and screened Coulomb forces, faded out toward the cutoff.
dvec3 pairForce(Species a, Species b, dvec3 d) {
  double r = length(d);
  if (r >= CUTOFF) return dvec3(0);

  double s = 0.5lf * (a.sigma + b.sigma) / r;
  double s6 = s * s * s;
  s6 *= s6;
  double depth = 4 * sqrt(a.epsilon * b.epsilon);
  double energy = depth * s6 * (s6 - 1);
  double slope = -depth * s6 * (12 * s6 - 6) / r;
  if (a.charge * b.charge != 0) {
    double coulomb = a.charge * b.charge * exp(-SCREENING * r) / r;
    energy += coulomb;
    slope -= coulomb * (SCREENING + 1 / r);
  }

  double t = clamp((r - 0.8lf * CUTOFF) / (0.2lf * CUTOFF), 0.0lf, 1.0lf);
  double fade = 1 - t * t * (3 - 2 * t);
  slope = slope * fade - energy * 6 * t * (1 - t) / (0.2lf * CUTOFF);
  potential += 0.5lf * energy * fade;
  virial -= 0.5lf * slope * r;
  return slope / r * d;
}

// A Morse bond.
dvec3 bondForce(dvec3 d) {
  double r = length(d);
  double e = exp(-BOND_WIDTH * (r - BOND_LENGTH));
  double slope = 2 * BOND_DEPTH * BOND_WIDTH * e * (1 - e);
  potential += 0.5lf * BOND_DEPTH * (1 - e) * (1 - e);
  virial -= 0.5lf * slope * r;
  return slope * normalize(d);
}

// The force on this bead from the angle at `centre`.
dvec3 bendForce(uint centre) {
  dvec3 a = separation(centre, centre - 1), b = separation(centre, centre + 1);
  double la = length(a), lb = length(b);
  double cosine = clamp(dot(a, b) / (la * lb), -0.99lf, 0.99lf);
  double excess = acos(cosine) - BEND_ANGLE;
  double scale = BEND_STIFFNESS * excess * inversesqrt(1 - cosine * cosine);
  dvec3 onA = scale / la * (b / lb - cosine * a / la);
  dvec3 onB = scale / lb * (a / la - cosine * b / lb);
  if (lane != centre) return lane < centre ? onA : onB;
  potential += 0.5lf * BEND_STIFFNESS * excess * excess;
  return -(onA + onB);
}

dvec3 totalForce(Species self) {
  potential = 0;
  virial = 0;
  dvec3 force = dvec3(0);
  for (int k = 0; k < neighbourCount; k++) {
    uint j = neighbours[k];
    force += pairForce(self, SPECIES[kinds[first + j]], separation(lane, j));
  }
  if (lane > 0) force += bondForce(separation(lane, lane - 1));
  if (lane < BEADS - 1) force += bondForce(separation(lane, lane + 1));
  for (uint centre = max(lane, 2u) - 1; centre <= min(lane + 1, BEADS - 2); centre++) {
    force += bendForce(centre);
  }
  return force;
}

// Shares each distance between the two nearest bins.
void addToHistogram(inout double histogram[BINS]) {
  for (int k = 0; k < neighbourCount; k++) {
    double r = length(separation(lane, neighbours[k]));
    double place = min(r / (CUTOFF + SKIN), 0.999lf) * (BINS - 1);
    int bin = int(place);
    histogram[bin] += 1 - fract(place);
    histogram[bin + 1] += fract(place);
    if (r < 1.5lf) atomicAdd(contacts[first / BEADS], 1u);
  }
}

void main() {
  uint id = gl_GlobalInvocationID.x;
  dvec2 jitter = inputs[id] - 0.5lf;
  lane = gl_LocalInvocationIndex % BEADS;
  first = gl_LocalInvocationIndex - lane;
  seed(id);

  uint kind = nextWord() % 3;
  Species self = SPECIES[kind];
  kinds[first + lane] = kind;
  if (lane == 0) contacts[first / BEADS] = 0;
  box = dvec3(4.6lf, 4.6lf, 4.4lf) + 0.02lf * boxSum(inputs[id].x);

  // The chain starts as a helix.
  double turn = 1.15lf * lane + 0.08lf * jitter.x;
  dvec3 position = dvec3((1 + 0.06lf * jitter.y) * dvec2(cos(turn), sin(turn)), 0.23lf * lane);
  position = mod(position + 0.5lf * box, box);
  dvec3 velocity = sqrt(TEMPERATURE / self.mass) * nextNormal3();
  double totalMass = boxSum(self.mass);
  for (int k = 0; k < 3; k++) velocity[k] -= boxSum(self.mass * velocity[k]) / totalMass;

  publish(position);
  buildNeighbours();
  dvec3 force = totalForce(self);

  double histogram[BINS];
  for (int k = 0; k < BINS; k++) histogram[k] = 0;
  double decay = exp(-FRICTION * DT);
  double kick = sqrt(TEMPERATURE * (1 - decay * decay) / self.mass);
  double meanPressure = 0;
  dvec3 travelled = dvec3(0);

  for (int n = 1; n <= STEPS; n++) {
    velocity += 0.5lf * DT / self.mass * force;
    dvec3 move = 0.5lf * DT * velocity;
    velocity = decay * velocity + kick * nextNormal3();
    move += 0.5lf * DT * velocity;
    travelled += move;
    position += move;
    position -= box * floor(position / box);

    publish(position);
    if (n % REBUILD_EVERY == 0) {
      buildNeighbours();
      addToHistogram(histogram);
    }
    force = totalForce(self);
    velocity += 0.5lf * DT / self.mass * force;

    double twiceKinetic = boxSum(self.mass * dot(velocity, velocity));
    double pressure = (twiceKinetic + boxSum(virial)) / (3 * box.x * box.y * box.z);
    meanPressure += (pressure - meanPressure) / n;
    velocity *= sqrt(1 + 0.05lf * (3 * BEADS * TEMPERATURE / twiceKinetic - 1));
  }

  double structure = 0;
  for (int k = 0; k < BINS; k++) structure += histogram[k] / ((k + 1) * (k + 1));
  double energy = boxSum(potential) / BEADS + 0.5lf * self.mass * dot(velocity, velocity);
  outputs[id] = 10 + energy + meanPressure + structure + 10 * length(travelled) +
                0.01lf * contacts[first / BEADS];
}
