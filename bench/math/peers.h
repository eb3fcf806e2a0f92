// Recorded counts of the peers' double instructions. docs/benchmarks.md says how they were taken.
#pragma once

#include <map>
#include <string>

namespace spirv_fix_f64::bench {

// CUDA: nvcc 13.0 for sm_90. AMD: ROCm device libs 5.2.3 for gfx1030.
struct PeerCounts {
  // Nsight Compute's smsp__inst_executed_pipe_fp64 for each warp, on the headline range.
  double cuda_executed;
  // The whole machine code.
  int cuda;
  int amd;
};
inline const std::map<std::string, PeerCounts> kPeers = {
    {"sin", {16, 19, 108}},   {"cos", {16, 19, 108}},     {"tan", {31, 35, 131}},
    {"asin", {42, 43, 66}},   {"acos", {45, 47, 54}},     {"atan", {28, 29, 35}},
    {"atan2", {39, 57, 44}},  {"sinh", {39, 57, 121}},    {"cosh", {21, 22, 120}},
    {"tanh", {34, 38, 139}},  {"asinh", {62.9, 87, 158}}, {"acosh", {49.7, 84, 158}},
    {"atanh", {64, 84, 136}}, {"exp", {15, 18, 19}},      {"exp2", {16, 19, 19}},
    {"log", {30, 31, 76}},    {"log2", {32, 33, 67}},     {"pow", {86, 101, 155}}};

// PeerCounts::cuda_executed of the whole kernels, for one call, and of the special functions.
inline const std::map<std::string, double> kCudaExecuted = {
    {"watt", 95},         {"box_muller", 74},   {"black_scholes", 133}, {"haversine", 127},
    {"fft_twiddles", 37}, {"erfc", 62},         {"erfinv", 48.3},       {"erfcinv", 52.3},
    {"normcdf", 72},      {"normcdfinv", 57.2}, {"cbrt", 13},           {"hypot", 15},
    {"tgamma", 140},      {"lgamma", 136.6}};

}  // namespace spirv_fix_f64::bench
