// Writes exp(x) and pow(x, x / 2 + x) for a long vector x of N doubles. N is given when compiling.
#version 460
#extension GL_EXT_long_vector : require
#extension GL_EXT_spirv_intrinsics : require
#ifdef SPECIALIZED
layout(constant_id = 0) const int kLength = N;
#else
const int kLength = N;
#endif
#define V vector<double, kLength>
spirv_instruction(set = "GLSL.std.450", id = 27) V Exp(V x);
spirv_instruction(set = "GLSL.std.450", id = 26) V Pow(V x, V y);

layout(local_size_x = 1) in;
layout(binding = 0) buffer In { double inputs[]; };
layout(binding = 1) buffer Out { double outputs[]; };

void main() {
  V x;
  for (int i = 0; i < kLength; ++i) x[i] = inputs[i];
  V e = Exp(x);
  V p = Pow(x, x * 0.5lf + x);
  for (int i = 0; i < kLength; ++i) {
    outputs[2 * i] = e[i];
    outputs[2 * i + 1] = p[i];
  }
}
