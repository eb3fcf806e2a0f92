// Usage: tool_speed [ROUTE...]
// Prints the CPU time and peak memory of each way to fix a module, or of those named.
#include <algorithm>
#include <cstdio>
#include <sstream>

#include "bench/tool/modules.h"
#include "tests/support/process.h"

namespace spirv_fix_f64::test {
namespace {

using Command = std::vector<std::string>;

// The last is the module with nothing to fix.
constexpr size_t kSiteCounts[] = {1, 3, 20, 200, 2'000, 20'000, 0};
constexpr size_t kLegalCalls = 20'000;
// Inlining puts every branch in one function, where the validator is quadratic.
constexpr size_t kMostSitesForPeer = 200;

struct Cost {
  double seconds = 0;
  double kibibytes = 0;
};

struct Route {
  std::string name;
  // Run one after another, in a folder with in.spv, imports.spv and library.spv.
  std::vector<Command> probes;
  bool is_peer = false;
};

std::vector<Route> Routes() {
  const auto tool = [](const Command& flags) {
    Command command = {PROBE, "command", TOOL, "in.spv", "--quiet"};
    command.insert(command.end(), flags.begin(), flags.end());
    return command;
  };
  const std::string peer = PEER_FOLDER "/spirv-";
  return {
      {"command", {tool({"-o", "out"})}},
      {"c-api", {{PROBE, "c-api", "in.spv"}}},
      {"pass", {{PROBE, "pass", "in.spv"}}},
      {"layer", {{TOOL, "run", "--", PROBE, "layer", "in.spv"}}},
      {"emulate", {tool({"--emulate-f64", "-o", "out"})}},
      {"msl", {tool({"--msl", "out"})}},
      {"link-inline-validate",
       {{PROBE, "command", peer + "link", "imports.spv", "library.spv", "-o", "linked.spv"},
        {PROBE, "command", peer + "opt", "--inline-entry-points-exhaustive",
         "--eliminate-dead-functions", "linked.spv", "-o", "out"},
        {PROBE, "command", peer + "val", "out"}},
       /*is_peer=*/true},
  };
}

Cost MeasureOnce(const Route& route, const TempFolder& folder) {
  std::filesystem::remove(folder / "out");
  Cost total;
  for (const Command& probe : route.probes) {
    Cost step;
    std::istringstream(RunOrThrow(probe, {.directory = folder.path()})) >> step.seconds >>
        step.kibibytes;
    total = {total.seconds + step.seconds, std::max(total.kibibytes, step.kibibytes)};
  }
  return total;
}

// The best of nine runs, or of as many as fit in two seconds.
Cost Measure(const Route& route, const TempFolder& folder) {
  Cost best = MeasureOnce(route, folder);
  for (int runs = 1; runs < 9 && runs * best.seconds < 2; ++runs) {
    best = std::ranges::min(best, MeasureOnce(route, folder), {}, &Cost::seconds);
  }
  return best;
}

void PrintTable(const std::vector<Route>& routes) {
  std::printf("| Sites |");
  for (const Route& route : routes) std::printf(" %s |", route.name.c_str());
  std::printf("\n|---|");
  for (size_t i = 0; i < routes.size(); ++i) std::printf("---|");

  const TempFolder folder;
  for (const size_t sites : kSiteCounts) {
    const bool runs_peer = sites != 0 && sites <= kMostSitesForPeer;
    WriteSpirv(folder / "in.spv",
               sites == 0 ? Kernel(kLegalCalls, Form::kLegal) : Kernel(sites, Form::kIllegal));
    if (runs_peer) {
      WriteSpirv(folder / "imports.spv", Kernel(sites, Form::kImported));
      WriteSpirv(folder / "library.spv", FunctionLibrary(sites));
    }
    std::printf("\n| %s |", sites == 0 ? "none" : std::to_string(sites).c_str());
    for (const Route& route : routes) {
      if (route.is_peer && !runs_peer) {
        std::printf(" |");
        continue;
      }
      const Cost cost = Measure(route, folder);
      std::printf(" %.1f ms, %.0f MiB |", cost.seconds * 1000, cost.kibibytes / 1024);
      std::fflush(stdout);
    }
  }
  std::printf("\n");
}

}  // namespace
}  // namespace spirv_fix_f64::test

int main(int argc, char** argv) try {
  auto routes = spirv_fix_f64::test::Routes();
  std::erase_if(routes, [&](const auto& route) {
    return argc > 1 && std::count(argv + 1, argv + argc, route.name) == 0;
  });
  if (routes.empty()) throw std::runtime_error("no such route; the table's heading names them");
  spirv_fix_f64::test::PrintTable(routes);
} catch (const std::exception& error) {
  std::fprintf(stderr, "\n%s\n", error.what());
  return 1;
}
