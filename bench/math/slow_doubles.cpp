// Estimates speed on cards with slow doubles, of which we have none: by RADV's compiler for AMD's,
// and by a model for NVIDIA's. docs/benchmarks.md gives the method. It needs no GPU.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>
#include <iostream>
#include <sstream>

#include "bench/math/peers.h"
#include "bench/math/profile.h"
#include "bench/math/table.h"
#include "tests/support/pipeline.h"

namespace spirv_fix_f64::bench {
namespace {

constexpr auto kMean = Table::Summary::kGeometricMean;

// A slot is a quarter of a multiprocessor's clock for a warp. An H100 has this many billion a
// second, counted for each lane.
constexpr double kSlotsOfH100 = 33'400;
// A GeForce has 2 double units in a multiprocessor, where the H100 has 64.
constexpr double kSlotsOfDouble = 64;
// RADV counts 32 cycles for a double instruction of 64 lanes on every RDNA chip. By LLVM's
// scheduling model it takes twice that from RDNA 3 on.
constexpr double kMissedCyclesOfDouble = 32;
// sum += f(x, y); x += 1e-6; y += 1e-6
constexpr double kDoublesOfLoop = 3;

Options For(const char* device, bool allow_int64) {
  Options options;
  options.device = device;
  options.allow_int64 = allow_int64;
  return options;
}

Profile ProfileFor(const Workload& workload, const Options& options) {
  return ProfileOf(FixedKernel(workload.name + "_once", options), workload);
}

double AmdCycles(const Profile& profile, const char* family) {
  const test::ComputePipeline pipeline(Open(test::Radv(family)), {profile.usual_path});
  return pipeline.Statistics().at("Inverse Throughput");
}

void AddAmdCosts(Table& table, const Workload& workload) {
  const std::pair<std::string, Options> forms[] = {{"generic", {}},
                                                   {"amd", For("amd", false)},
                                                   {"amd-rdna3", For("amd-rdna3", false)},
                                                   {"amd-rdna3, Int64", For("amd-rdna3", true)}};
  for (const auto& [form, options] : forms) {
    const Profile profile = ProfileFor(workload, options);
    const double rdna3 = AmdCycles(profile, "gfx1100");
    table.Number(form + ": gfx1030", AmdCycles(profile, "navi21"), "%.0f", kMean);
    table.Number(form + ": gfx1100", rdna3, "%.0f", kMean);
    table.Number(form + ": corrected", rdna3 + kMissedCyclesOfDouble * profile.executed, "%.0f",
                 kMean);
  }
}

// G calls/s in a loop on the headline range, by workload and side.
using Speeds = std::map<std::string, std::map<std::string, double>>;

Speeds ReadSpeeds(const std::string& path) {
  Speeds speeds;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream cells(line);
    std::array<std::string, 5> row;
    for (std::string& cell : row) std::getline(cells, cell, '\t');
    const auto& [workload, range, kernel, side, speed] = row;
    if (range == kRangeNames[0] && kernel == "loop" && side != "CUDA") {
      speeds[workload][side] = std::stod(speed);
    }
  }
  return speeds;
}

void AddModel(Table& table, const Workload& workload, const std::map<std::string, double>& speeds) {
  const double loop = workload.is_function() ? 0 : kDoublesOfLoop;
  const double cuda =
      loop + (workload.kind == Workload::Kind::kFunction ? kPeers.at(workload.name).cuda_executed
                                                         : kCudaExecuted.at(workload.name));
  const double ours = loop + ProfileFor(workload, For("nvidia", false)).executed;
  table.Number("CUDA, doubles", cuda, "%.3g", kMean);
  table.Number("generic / CUDA", cuda / (loop + ProfileFor(workload, {}).executed), "%.2f", kMean);
  table.Number("nvidia, doubles", ours, "%.0f");
  for (const auto& [side, speed] : speeds) {
    const double slots = std::max(kSlotsOfH100 / speed, kSlotsOfDouble * ours);
    table.Number(side + ", slots", slots, "%.0f", kMean);
    table.Number(side + " / CUDA", kSlotsOfDouble * cuda / slots, "%.2f", kMean);
  }
}

void Run(const std::vector<std::string>& names, const Speeds& speeds) {
  using enum Workload::Kind;
  for (const auto& [kind, name, heading] : kGroupsOfWorkloads) {
    Table amd, model;
    for (const Workload& workload : SelectWorkloads(names)) {
      if (workload.kind != kind) continue;
      amd.Text("Name", workload.name);
      AddAmdCosts(amd, workload);
      amd.EndRow();
      if (kind == kLegal || kind == kOther || !speeds.contains(workload.name)) continue;
      model.Text("Name", workload.name);
      AddModel(model, workload, speeds.at(workload.name));
      model.EndRow();
    }
    amd.Print(std::cout, std::string(heading) + ": RADV's estimate of cycles on the usual path");
    model.Print(std::cout, std::string(heading) + ": the model of a GeForce");
  }
}

}  // namespace
}  // namespace spirv_fix_f64::bench

int main(int argc, char** argv) try {
  std::vector<std::string> names;
  std::string speeds;
  CLI::App app("Estimates the speed of spirv-fix-f64's output on cards with slow doubles.");
  app.add_option(
      "names", names,
      "Such as sin or watt; also 'functions', 'special', 'others', 'kernels' and 'legal'");
  app.add_option("--speeds", speeds, "The --tsv of bench-math --device nvidia on an H100")
      ->check(CLI::ExistingFile);
  CLI11_PARSE(app, argc, argv);
  spirv_fix_f64::bench::Run(names, spirv_fix_f64::bench::ReadSpeeds(speeds));
} catch (const std::exception& error) {
  std::cerr << "bench-slow-doubles: " << error.what() << '\n';
  return 2;
}
