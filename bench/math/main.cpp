// Races the fixed kernels against CUDA's double-precision library on the same card.
#include <CLI/CLI.hpp>
#include <iostream>
#include <sstream>

#include "bench/math/report.h"
#include "bench/math/sweep.h"

namespace spirv_fix_f64::bench {
namespace {

namespace fs = std::filesystem;

struct Settings {
  std::vector<std::string> names;
  std::vector<fs::path> variants;
  fs::path write;
  fs::path tsv;
  Options options;
  Size size;
  size_t samples = 1 << 18;
  bool no_cuda = false;
};

void WriteKernels(const std::vector<Workload>& workloads, const Options& options,
                  const fs::path& folder) {
  create_directories(folder);
  for (const Workload& workload : workloads) {
    for (const char* shape : {"_loop", "_still", "_once"}) {
      const std::string kernel = workload.name + shape;
      test::WriteSpirv(folder / (kernel + ".spv"), FixedKernel(kernel, options));
    }
  }
}

std::vector<Contestant> OpenContestants(const Settings& settings) {
  std::vector<Contestant> contestants;
  const auto ours = [&](const std::string& kernel) {
    return FixedKernel(kernel, settings.options);
  };
  contestants.push_back({"Ours", OpenVulkan(settings.size, ours)});
  for (const fs::path& folder : settings.variants) {
    const auto read = [folder](const std::string& kernel) -> std::optional<test::Spirv> {
      const fs::path file = folder / (kernel + ".spv");
      return exists(file) ? std::optional(test::ReadSpirv(file)) : std::nullopt;
    };
    contestants.push_back({canonical(folder).filename(), OpenVulkan(settings.size, read)});
  }
  try {
    if (!settings.no_cuda) contestants.push_back({kPeerName, OpenCuda(settings.size)});
  } catch (const std::runtime_error& error) {
    std::cerr << "Running without CUDA: " << error.what() << '\n';
  }
  return contestants;
}

int Run(const Settings& settings) {
  std::vector<std::string> names = settings.names;
  const bool wants_everyday = names.empty() || std::erase(names, "everyday") != 0;
  const bool wants_sweep = std::erase(names, "sweep") != 0;
  const bool wants_race = settings.names.empty() || !names.empty();
  const std::vector<Workload> workloads =
      wants_race ? SelectWorkloads(names) : std::vector<Workload>();
  if (!settings.write.empty()) {
    WriteKernels(workloads, settings.options, settings.write);
    return 0;
  }
  const std::vector<Contestant> contestants = OpenContestants(settings);
  const std::vector<Heat> heats = Race(workloads, contestants, settings.size,
                                       std::min<size_t>(settings.samples, settings.size.threads));
  PrintMarkdown(std::cout, contestants, heats);
  std::vector<Trial> trials;
  if (wants_everyday) TryEverydayArguments(std::cout, contestants, settings.size, trials);
  if (wants_sweep) SweepDecades(std::cout, contestants, settings.size, trials);
  if (!settings.tsv.empty()) {
    std::ostringstream tsv;
    PrintTsv(tsv, contestants, heats);
    PrintTsvRows(tsv, contestants, trials);
    test::WriteFile(settings.tsv, tsv.str());
  }
  const bool has_faults = PrintFaults(std::cerr, contestants, heats);
  return PrintDisagreements(std::cerr, trials) || has_faults ? 1 : 0;
}

}  // namespace
}  // namespace spirv_fix_f64::bench

int main(int argc, char** argv) try {
  using spirv_fix_f64::bench::kGroupSize;
  spirv_fix_f64::bench::Settings settings;
  CLI::App app("Times the output of spirv-fix-f64 beside CUDA. Exits 1 if a result is wrong.");
  app.option_defaults()->always_capture_default();
  app.add_option("names", settings.names,
                 "Such as sin or watt; also 'functions', 'special', 'others', 'kernels', 'legal', "
                 "'everyday' and 'sweep'");
  app.add_option("--tsv", settings.tsv, "Also write every figure to this file");
  app.add_option("--write", settings.write, "Only write the fixed kernels to this folder");
  app.add_option("--variant", settings.variants, "Also time the kernels in a folder from --write")
      ->check(CLI::ExistingDirectory)
      ->allow_extra_args(false);
  app.add_option("--device", settings.options.device, "Fix our kernels with this --device");
  app.add_flag("--allow-int64", settings.options.allow_int64, "Fix them with --allow-int64");
  app.add_flag("--emulate-f64", settings.options.emulate_f64, "Fix them with --emulate-f64");
  app.add_flag("--only-illegal", settings.options.only_illegal, "Fix them with --only-illegal");
  app.add_flag("--no-cuda", settings.no_cuda, "Leave CUDA out");
  app.add_option("--samples", settings.samples, "Results checked for each function and range")
      ->check(CLI::PositiveNumber);
  app.add_option("--runs", settings.size.runs, "Timed runs, of which the best counts")
      ->check(CLI::PositiveNumber);
  uint32_t groups = settings.size.threads / kGroupSize;
  app.add_option("--groups", groups, "Groups of 256 threads; use far fewer without a GPU")
      ->check(CLI::Range(1, 16384));
  CLI11_PARSE(app, argc, argv);
  settings.size.threads = groups * kGroupSize;
  return Run(settings);
} catch (const std::exception& error) {
  std::cerr << "bench-math: " << error.what() << '\n';
  return 2;
}
