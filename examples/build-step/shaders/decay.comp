// The fraction of a sample that is left after each time.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "spirv-fix-f64/math.glsl"
#include "half_life.glsl"

layout(binding = 0) readonly buffer Times { double years[]; };
layout(binding = 1) writeonly buffer Fractions { double left[]; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  left[i] = exp2(-years[i] / kHalfLife);
}
