// Prints how many 64-bit floating-point instructions each function takes, which is what bounds a
// consumer card, and what RADV's compiler makes of it. It needs no GPU.
#include <iostream>
#include <sstream>

#include "bench/math/double_count.h"
#include "bench/math/side.h"
#include "bench/math/table.h"
#include "bench/math/workloads.h"
#include "tests/support/pipeline.h"

namespace spirv_fix_f64::bench {
namespace {

// CUDA: nvcc 13.0 for sm_90. AMD: ROCm device libs 5.2.3 for gfx1030.
struct PeerCounts {
  // Nsight Compute's smsp__inst_executed_pipe_fp64 for each warp, on the headline range.
  double cuda_executed;
  // The whole machine code.
  int cuda;
  int amd;
};
const std::map<std::string, PeerCounts> kPeers = {
    {"sin", {16, 19, 108}},   {"cos", {16, 19, 108}},     {"tan", {31, 35, 131}},
    {"asin", {42, 43, 66}},   {"acos", {45, 47, 54}},     {"atan", {28, 29, 35}},
    {"atan2", {39, 57, 44}},  {"sinh", {39, 57, 121}},    {"cosh", {21, 22, 120}},
    {"tanh", {34, 38, 139}},  {"asinh", {62.9, 87, 158}}, {"acosh", {49.7, 84, 158}},
    {"atanh", {64, 84, 136}}, {"exp", {15, 18, 19}},      {"exp2", {16, 19, 19}},
    {"log", {30, 31, 76}},    {"log2", {32, 33, 67}},     {"pow", {86, 101, 155}}};

constexpr auto kMean = Table::Summary::kGeometricMean;

int CountAmdDoubles(const test::Spirv& kernel) {
  std::istringstream words(
      test::ComputePipeline(Open(test::Radv("navi21")), {.code = kernel, .keep_assembly = true})
          .Assembly());
  int count = 0;
  for (std::string word; words >> word;) {
    count += word.starts_with("v_") && word.find("_f64") != std::string::npos;
  }
  return count;
}

void AddCounts(Table& table, const Workload& workload, const test::Spirv& kernel) {
  const DoubleCount ours = CountDoubles(test::DriversWithDoubles().back(), kernel,
                                        workload.x.front().At(RandomFractions(kGroupSize, 1)),
                                        workload.y.At(RandomFractions(kGroupSize, 2)));
  table.Number("Ours, executed", ours.executed, "%.3g", kMean);
  const auto peers = kPeers.find(workload.name);
  if (peers != kPeers.end())
    table.Number("CUDA, executed", peers->second.cuda_executed, "%.3g", kMean);
  table.Number("Ours, whole SPIR-V", ours.whole, "%.3g", kMean);
  if (peers == kPeers.end()) return;
  table.Number("CUDA, whole", peers->second.cuda, "%.3g", kMean);
  table.Number("Ours, whole on gfx1030", CountAmdDoubles(kernel), "%.3g", kMean);
  table.Number("AMD, whole on gfx1030", peers->second.amd, "%.3g", kMean);
}

void AddStatistics(Table& table, const test::Spirv& kernel) {
  const auto statistics = test::ComputePipeline(Open(test::Radv("gfx1100")), {kernel}).Statistics();
  for (const char* name : {"Instructions", "Code size", "Pre-Sched VGPRs", "VGPRs",
                           "Pre-Sched SGPRs", "Scratch size", "Subgroups per SIMD"}) {
    table.Number(name, statistics.at(name), "%.0f", Table::Summary::kMaximum);
  }
}

void Run(const std::vector<std::string>& names) {
  Table functions, kernels, statistics;
  for (const Workload& workload : SelectWorkloads(names)) {
    if (workload.kind == Workload::Kind::kReference || workload.kind == Workload::Kind::kLegal)
      continue;
    const test::Spirv kernel = FixedKernel(workload.name + "_once");
    Table& counts = workload.kind == Workload::Kind::kFunction ? functions : kernels;
    counts.Text("Name", workload.name);
    AddCounts(counts, workload, kernel);
    counts.EndRow();
    statistics.Text("Name", workload.name);
    AddStatistics(statistics, kernel);
    statistics.EndRow();
  }
  std::cout << "- Executed on " << Open(test::DriversWithDoubles().back()).description()
            << "\n- Compiled for " << Open(test::Radv("gfx1100")).description() << '\n';
  functions.Print(std::cout, "Double instructions of each function");
  kernels.Print(std::cout, "Double instructions of whole kernels, a division or root as one");
  statistics.Print(std::cout, "RADV's statistics for one call on gfx1100");
}

}  // namespace
}  // namespace spirv_fix_f64::bench

int main(int argc, char** argv) try {
  spirv_fix_f64::bench::Run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << "bench-counts: " << error.what() << '\n';
  return 2;
}
