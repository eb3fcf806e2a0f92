// Prints how many 64-bit floating-point instructions each function takes, which is what bounds a
// consumer card, and what RADV's compiler makes of it. It needs no GPU.
#include <iostream>
#include <sstream>

#include "bench/math/peers.h"
#include "bench/math/profile.h"
#include "bench/math/table.h"
#include "bench/math/workloads.h"
#include "tests/support/pipeline.h"

namespace spirv_fix_f64::bench {
namespace {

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
  const Profile ours = ProfileOf(kernel, workload);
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
    if (workload.kind != Workload::Kind::kFunction && workload.kind != Workload::Kind::kWholeKernel)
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
