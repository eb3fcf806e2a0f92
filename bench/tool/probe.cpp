// Usage: tool_speed_probe (c-api | pass | layer) FILE, or tool_speed_probe command WORD...
// Does one thing in a fresh process, and prints its CPU seconds and the peak memory in KiB.
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <ctime>
#include <functional>
#include <iostream>
#include <stdexcept>

#include "spirv-fix-f64/c_api.h"
#include "spirv-fix-f64/passes.h"
#include "tests/support/device.h"
#include "tests/support/files.h"

namespace spirv_fix_f64::test {
namespace {

void Require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("the call failed");
}

void MeasureCall(const std::function<void()>& call) {
  const std::clock_t start = std::clock();
  call();
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  // Unlike getrusage, this leaves out the memory of the process that started this one.
  const std::string status = ReadFile("/proc/self/status");
  std::cout << seconds << " " << std::stol(status.substr(status.find("VmHWM:") + 6)) << "\n";
}

void MeasureCommand(char** words) {
  pid_t child = 0;
  int status = 0;
  rusage usage = {};
  Require(posix_spawnp(&child, words[0], nullptr, nullptr, words, environ) == 0 &&
          wait4(child, &status, 0, &usage) == child && status == 0);
  const auto seconds = [](const timeval& time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
  };
  std::cout << seconds(usage.ru_utime) + seconds(usage.ru_stime) << " " << usage.ru_maxrss << "\n";
}

void CallCApi(const Spirv& module) {
  const spirv_fix_f64_result* result = spirv_fix_f64_fix(module.data(), module.size(), nullptr);
  Require(result->error == nullptr);
  spirv_fix_f64_free(result);
}

void RunPass(const Spirv& module) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_3);
  optimizer.RegisterPass(CreateLowerF64MathPass());
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Spirv output;
  Require(optimizer.Run(module.data(), module.size(), &output, options));
}

void CreateShaderModule(const Device& device, const Spirv& module) {
  VkShaderModuleCreateInfo info = {};
  info.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO;
  info.codeSize = module.size() * sizeof(uint32_t);
  info.pCode = module.data();
  Cleanup cleanup;
  device.Create(vkCreateShaderModule, vkDestroyShaderModule, info, cleanup);
}

void Probe(const std::string& what, char** arguments) {
  if (what == "command") return MeasureCommand(arguments);
  const Spirv module = ReadSpirv(arguments[0]);
  if (what == "c-api") return MeasureCall([&] { CallCApi(module); });
  if (what == "pass") return MeasureCall([&] { RunPass(module); });
  const Device& device = Open(Lavapipe());
  MeasureCall([&] { CreateShaderModule(device, module); });
}

}  // namespace
}  // namespace spirv_fix_f64::test

int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("tool_speed runs this program");
  spirv_fix_f64::test::Probe(argv[1], argv + 2);
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
