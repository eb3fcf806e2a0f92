// Usage: optimize IN.spv OUT.spv [FLAG...]
// A spirv-opt of your own, which knows --lower-f64-math and --emulate-f64.
#include <spirv-fix-f64/optimizer.h>
#include <spirv-fix-f64/text.h>

#include <fstream>
#include <iostream>
#include <sstream>

int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("usage: optimize IN.spv OUT.spv [FLAG...]");
  std::ostringstream bytes;
  bytes << std::ifstream(argv[1], std::ios::binary).rdbuf();
  const std::vector<uint32_t> module = spirv_fix_f64::DecodeModule(bytes.str());
  const std::vector<std::string> flags(argv + 3, argv + argc);

  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.SetMessageConsumer([](auto, auto, auto, const char* message) {
    std::cerr << spirv_fix_f64::Printable(message) << "\n";
  });
  std::vector<uint32_t> fixed;
  if (!spirv_fix_f64::RegisterPassesFromFlags(optimizer, flags) ||
      !spirv_fix_f64::RunOptimizer(optimizer, module, fixed)) {
    return 1;
  }

  std::ofstream output(argv[2], std::ios::binary);
  output.write(reinterpret_cast<const char*>(fixed.data()),
               static_cast<std::streamsize>(fixed.size() * sizeof(uint32_t)));
  return output.flush() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << spirv_fix_f64::Printable(error.what()) << "\n";
  return 1;
}
