// Doubles as a Slang program uses them. scripts/corpus compiles each entry point in several ways.

struct Particle {
  double3 position;
  double mass;
  double3x3 inertia;
  double2 history[3];
};

struct Settings {
  double3 gravity;
  double step;
  row_major double2x3 projection;
  column_major double4x4 transform;
  Particle probe;
};

ConstantBuffer<Settings> settings;
RWStructuredBuffer<Particle> particles;
RWStructuredBuffer<double> values;
RWByteAddressBuffer bytes;
[vk::constant_id(0)] const double kScale = 0.5;
groupshared double4 partial[32];

interface IPotential {
  double At(double r);
}

struct Yukawa : IPotential {
  double range;
  double At(double r) { return exp(-r / range) / r; }
}

double Energy<P : IPotential>(P potential, double3 position) {
  return potential.At(length(position));
}

[Differentiable]
double Wave(double x) {
  return sin(x) * exp(x * x);
}

[shader("compute")]
[numthreads(32, 1, 1)]
void functions(uint3 id: SV_DispatchThreadID) {
  double x = values[id.x];
  double2 v = double2(x, kScale);
  double s, c;
  sincos(x, s, c);
  double sum = s + c + tan(x) + asin(x) + acos(x) + atan(x) + atan2(x, s) + radians(x);
  sum += sinh(x) + cosh(x) + tanh(x) + asinh(x) + acosh(x) + atanh(x) + degrees(x);
  sum += dot(exp2(v), log2(v)) + pow(v, v.yx).x + log(x) + log10(x) + fmod(x, s) + rsqrt(x);
  int exponent;
  values[id.x] = frexp(sum, exponent) + exponent + fwd_diff(Wave)(diffPair(x, 1.0)).d;
}

[shader("compute")]
[numthreads(32, 1, 1)]
void simulate(uint3 id: SV_DispatchThreadID) {
  Particle p = id.x == 0 ? settings.probe : particles[id.x];
  for (int i = 0; i < 3; ++i) {
    p.position[i] += settings.gravity[i] * settings.step * Energy(Yukawa(p.mass), p.position);
    p.history[i] = mul(settings.projection, p.inertia[i]);
    if (p.history[i].x > determinant(p.inertia)) break;
  }
  partial[id.x % 32] = mul(settings.transform, double4(p.position, 1));
  GroupMemoryBarrierWithGroupSync();
  p.mass = WaveActiveSum(partial[0][id.x % 4]) + WavePrefixSum(p.mass) + WaveReadLaneFirst(p.mass);
  particles[id.x] = p;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void pointers(uniform Particle* list, uniform double3* vectors, uniform uint count) {
  for (uint i = 0; i < count; ++i) {
    vectors[i] = cos(list[i].position) + bytes.Load<double3>(32 * i);
    list[i + 1].inertia = transpose(list[i].inertia);
    bytes.Store<double>(8 * i, asdouble(i, count) + log(vectors[i][i % 3]));
  }
}

struct Varyings {
  float4 position : SV_Position;
  nointerpolation double3 world : WORLD;
  nointerpolation double depth : DEPTH;
};

[shader("vertex")]
Varyings project(double3 position: POSITION) {
  double4 clip = mul(settings.transform, double4(position, 1));
  return { float4(clip), position, log2(clip.w) };
}

[shader("fragment")]
float4 shade(Varyings varyings) : SV_Target {
  if (varyings.depth < 0) discard;
  return float4(float3(pow(normalize(varyings.world), varyings.depth)), 1);
}
