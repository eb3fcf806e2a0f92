// Compiled once for each workload (SELECTED), and for each of LOOP, STILL and ONCE. Mirrors kernels.cu.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "spirv-fix-f64/math.glsl"

#define atan2 atan
#define LENGTH(x, y) length(dvec2(x, y))
#define OUT
#define HELPER
#define WORKLOAD(name) double workload_##name(const double x, const double y)
#include "workloads.glsl"

layout(local_size_x = 256) in;
layout(binding = 0) readonly restrict buffer X { double xs[]; };
layout(binding = 1) readonly restrict buffer Y { double ys[]; };
layout(binding = 2) writeonly restrict buffer Results { double results[]; };

// Unrolled by hand, since drivers may ignore the hint.
#define STEP sum += SELECTED(x, y); x += stride; y += stride;

void main() {
  const uint i = gl_WorkGroupID.y * gl_NumWorkGroups.x * 256 + gl_GlobalInvocationID.x;
  double x = xs[i], y = ys[i];
#ifdef ONCE
  results[i] = SELECTED(x, y);
#else
#ifdef LOOP
  const double stride = 1e-6lf;
#else
  // Zero, which the compiler cannot know.
  const double stride = double(gl_NumWorkGroups.z - 1);
#endif
  double sum = 0;
  [[dont_unroll]] for (int step = 0; step < 64; ++step) { STEP STEP STEP STEP }
  results[i] = sum;
#endif
}
