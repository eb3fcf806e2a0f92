// Five calls that drivers get wrong until the module is fixed.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "spirv-fix-f64/math.glsl"

layout(binding = 0) readonly buffer Inputs { double x[5]; };
layout(binding = 1) writeonly buffer Results { double y[5]; };

void main() {
  y[0] = exp(x[0]);
  y[1] = log(x[1]);
  y[2] = sin(x[2]);
  y[3] = cos(x[3]);
  y[4] = sin(x[4]);
}
