// Writes exp(x) and pow(x, x / 2 + x) for a long vector x of N doubles. N is given when compiling.
// glslang cannot write those on long vectors, so the tests put them in place of floor and max.
#version 460
#extension GL_EXT_long_vector : require
#ifdef SPECIALIZED
layout(constant_id = 0) const int kLength = N;
#else
const int kLength = N;
#endif
#define V vector<double, kLength>

layout(local_size_x = 1) in;
layout(binding = 0) buffer In { double inputs[]; };
layout(binding = 1) buffer Out { double outputs[]; };

void main() {
  V x;
  for (int i = 0; i < kLength; ++i) x[i] = inputs[i];
  V e = floor(x);
  V p = max(x, x * 0.5lf + x);
  for (int i = 0; i < kLength; ++i) {
    outputs[2 * i] = e[i];
    outputs[2 * i + 1] = p[i];
  }
}
