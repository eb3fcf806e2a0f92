// Times how long a driver takes to build the pipelines of large kernels, and to run them.
#include <CLI/CLI.hpp>
#include <iostream>
#include <map>
#include <sstream>

#include "bench/builds/measure.h"
#include "bench/builds/modules.h"
#include "bench/math/table.h"
#include "tests/support/inlined_size.h"
#include "tests/support/process.h"

namespace spirv_fix_f64::bench {
namespace {

namespace fs = std::filesystem;

struct Settings {
  std::vector<std::string> kernels = UsualKernels();
  std::vector<std::string> forms = UsualForms();
  std::string driver = "gpu";
  size_t groups = 0;
  int limit = 60;
  fs::path write;
  fs::path read;
  fs::path measure;
};

fs::path ModuleFile(const fs::path& folder, const std::string& kernel, const std::string& form) {
  return folder / (kernel + "." + form + ".spv");
}

void WriteModules(const Settings& settings, const fs::path& folder) {
  create_directories(folder);
  for (const std::string& name : settings.kernels) {
    const test::Spirv kernel = MakeKernel(name);
    for (const std::string& form : settings.forms) {
      test::WriteSpirv(ModuleFile(folder, name, form), MakeForm(kernel, form));
    }
  }
}

// Only a form that is inlined in full may fail. It must give the bits of the one that is not.
bool Report(const Settings& settings, const fs::path& folder) {
  Table table;
  bool is_right = true;
  for (const std::string& kernel : settings.kernels) {
    std::map<std::string, size_t> hashes;
    for (const std::string& form : settings.forms) {
      const fs::path file = ModuleFile(folder, kernel, form);
      const test::ProcessResult child =
          test::RunProcess({"timeout", std::to_string(settings.limit),
                            fs::read_symlink("/proc/self/exe"), "--driver", settings.driver,
                            "--groups", std::to_string(settings.groups), "--measure", file});
      const std::string family = form.substr(0, form.find("-inline"));
      table.Text("Kernel", kernel);
      table.Text("Form", form);
      table.Number("Inlined size",
                   static_cast<double>(test::SizeAfterInlining(test::ReadSpirv(file)).instructions),
                   "%.0f");
      if (Measurement result; std::istringstream(child.out) >> result) {
        table.Number("Build, s", result.build_seconds, "%.2f");
        table.Number("Peak, MB", result.megabytes, "%.0f");
        table.Number("Run, ms", result.run_seconds * 1e3, "%.3g");
        const bool is_same = hashes.emplace(family, result.hash).first->second == result.hash;
        table.Text("Fault", is_same ? "" : "other bits");
        is_right &= is_same;
      } else {
        table.Text("Fault", child.exit_code == 124 ? "stopped" : "crash");
        std::cerr << child.err;
        is_right &= family != form;
      }
      table.EndRow();
    }
  }
  table.Print(std::cout, "Pipeline builds");
  return is_right;
}

int Run(Settings settings) {
  if (settings.groups == 0) settings.groups = settings.driver == "gpu" ? 1024 : 1;
  if (!settings.measure.empty()) {
    std::cout << Measure(settings.driver, settings.measure, settings.groups);
    return 0;
  }
  const test::TempFolder scratch;
  const fs::path& named = settings.write.empty() ? settings.read : settings.write;
  const fs::path folder = named.empty() ? scratch.path() : named;
  if (settings.read.empty()) WriteModules(settings, folder);
  return !settings.write.empty() || Report(settings, folder) ? 0 : 1;
}

}  // namespace
}  // namespace spirv_fix_f64::bench

int main(int argc, char** argv) try {
  spirv_fix_f64::bench::Settings settings;
  CLI::App app("Times the pipeline builds of large kernels.");
  app.add_option("kernels", settings.kernels,
                 "Of test_shaders/kernels, or operations-N, or sites-N");
  app.add_option(
      "--forms", settings.forms,
      "Names of --device, emulated or fixed-then-emulated; add -inline to inline in full");
  app.add_option("--driver", settings.driver)
      ->check(CLI::IsMember({"gpu", "lavapipe", "swiftshader"}));
  app.add_option("--groups", settings.groups,
                 "Of 256 invocations; by default 1, or 1,024 on a GPU");
  app.add_option("--limit", settings.limit, "Seconds after which a driver is stopped");
  auto* write = app.add_option("--write", settings.write, "Only write the modules to this folder");
  app.add_option("--read", settings.read, "Take the modules from this folder")->excludes(write);
  app.add_option("--measure", settings.measure)->group("");
  CLI11_PARSE(app, argc, argv);
  return spirv_fix_f64::bench::Run(settings);
} catch (const std::exception& error) {
  std::cerr << "bench-builds: " << error.what() << "\n";
  return 2;
}
