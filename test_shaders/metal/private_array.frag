#version 450
// Each fragment fills a private array of 256 doubles with a Gaussian around itself, in nested loops
// in helper functions, and takes the weighted mean of a 16 x 16 image.
#extension GL_GOOGLE_include_directive : require
#include "spirv-fix-f64/math.glsl"

const int kSide = 16;

layout(std430, binding = 0) readonly buffer Image { double texels[kSide * kSide]; };
// An attachment cannot hold a double, so each mean goes to a buffer, and is drawn as a float.
layout(std430, binding = 1) writeonly buffer Means { double means[kSide * kSide]; };
layout(location = 0) out vec4 color;

double weights[kSide * kSide];

void SetWeight(int column, int row, double weight) { weights[row * kSide + column] = weight; }

void FillWeights(dvec2 center) {
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      dvec2 offset = dvec2(column, row) - center;
      SetWeight(column, row, exp(-dot(offset, offset) / 8));
    }
  }
}

void Normalize() {
  double total = 0;
  for (int i = 0; i < weights.length(); ++i) total += weights[i];
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      SetWeight(column, row, weights[row * kSide + column] / total);
    }
  }
}

void main() {
  FillWeights(dvec2(gl_FragCoord.xy));
  Normalize();
  double mean = 0;
  for (int i = 0; i < weights.length(); ++i) mean = fma(weights[i], texels[i], mean);
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  means[pixel.y * kSide + pixel.x] = mean;
  color = vec4(float(mean));
}
