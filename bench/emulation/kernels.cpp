#include "bench/emulation/kernels.h"

#include <spirv-fix-f64/devices.h>
#include <spirv-fix-f64/fix.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "tests/support/spirv.h"

namespace spirv_fix_f64::bench {
namespace {

constexpr Range kMixed = {-20, 20};
constexpr Range kPositive = {-10, 10, true};
// One sign and one exponent in every lane: the best case for code that branches.
constexpr Range kLowBinade = {1, 2};
constexpr Range kHighBinade = {16, 32};

double Sum(double x, double y, double /*z*/) { return x + y; }
double Product(double x, double y, double /*z*/) { return x * y; }

const std::vector<Task> kArithmetic = {
    {"empty", kMixed, kMixed, "y", "", [](double, double y, double) { return y; }},
    {"add", kMixed, kMixed, "x + y", "__fadd64(x, y)", Sum},
    {"add-alike", kLowBinade, kHighBinade, "x + y", "__fadd64(x, y)", Sum},
    {"multiply", kMixed, kMixed, "x * y", "__fmul64(x, y)", Product},
    {"multiply-alike", kLowBinade, kHighBinade, "x * y", "__fmul64(x, y)", Product},
    {"divide", kMixed, kMixed, "x / y", "", [](double x, double y, double) { return x / y; }},
    {"sqrt", kPositive, kPositive, "sqrt(x)", "__fsqrt64(x)",
     [](double x, double, double) { return std::sqrt(x); }},
    {"fma", kMixed, kMixed, "fma(x, y, z)", "__ffma64(x, y, z)",
     [](double x, double y, double z) { return std::fma(x, y, z); }},
};

std::vector<Task> AllTasks() {
  std::vector<Task> tasks = kArithmetic;
  for (const Workload& function : SelectWorkloads(std::array{std::string("functions")})) {
    const std::string call = function.name == "atan2" ? "atan(x, y)"
                             : function.name == "pow" ? "pow(x, y)"
                                                      : function.name + "(x)";
    tasks.push_back({function.name, function.x.front(), function.y, call});
  }
  tasks.push_back({"radians", kMixed, kMixed, "radians(x)"});
  tasks.push_back({"degrees", kMixed, kMixed, "degrees(x)"});
  return tasks;
}

test::Spirv Compile(const Task& task, const std::string& call, const std::string& definitions) {
  return test::CompileGlsl("#version 450\n#extension GL_EXT_control_flow_attributes : require\n" +
                           definitions + (task.reference != nullptr ? "#define ARITHMETIC\n" : "") +
                           "#define CALL " + call + "\n" +
                           test::ReadFile(test::SourcePath("bench/emulation/kernel.comp")));
}

test::Spirv WithDoubles(const Task& task) {
  return Compile(task, task.call, R"(
#extension GL_GOOGLE_include_directive : require
#include "spirv-fix-f64/math.glsl"
#define NUMBER double
#define PACK packDouble2x32
#define UNPACK unpackDouble2x32
)");
}

// Mesa's text, unchanged but for the version line, which must come first.
test::Spirv WithMesa(const Task& task, std::string source) {
  source.insert(source.find("#version"), "// ");
  return Compile(task, task.mesa_call, source + R"(
#define NUMBER uint64_t
#define PACK packUint2x32
#define UNPACK unpackUint2x32
)");
}

test::Spirv Fixed(const test::Spirv& module, const std::string& contestant) {
  Options options;
  options.emulate_f64 = contestant != "native";
  options.allow_int64 = contestant == kOurs;
  if (contestant == kWebGpuDevice) options.device = contestant;
  // Native arithmetic is the driver's own.
  options.only_illegal = !options.emulate_f64;
  FixResult result = fix(module, options);
  if (!result.ok()) throw std::runtime_error(result.error);
  return std::move(result.words);
}

}  // namespace

std::vector<Task> SelectTasks(std::span<const std::string> names) {
  const std::vector<Task> all = AllTasks();
  std::vector<Task> selected = names.empty() ? all : std::vector<Task>();
  for (const std::string& name : names) {
    const size_t count = selected.size();
    std::ranges::copy_if(all, std::back_inserter(selected), [&](const Task& task) {
      return name == task.name || name == (task.reference != nullptr ? "arithmetic" : "functions");
    });
    if (selected.size() == count) throw std::runtime_error("no task is named " + name);
  }
  return selected;
}

std::optional<test::Spirv> MakeKernel(const Task& task, const std::string& contestant,
                                      const std::filesystem::path& mesa_source) {
  if (contestant == "Mesa") {
    if (task.mesa_call.empty() || mesa_source.empty()) return std::nullopt;
    return WithMesa(task, test::ReadFile(mesa_source));
  }
  return Fixed(WithDoubles(task), contestant);
}

}  // namespace spirv_fix_f64::bench
