#include "bench/builds/modules.h"

#include <regex>
#include <stdexcept>

#include "spirv-fix-f64/fix.h"
#include "tests/support/large_kernels.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::bench {
namespace {

test::Spirv Fixed(const test::Spirv& module, const std::string& device, bool emulate) {
  Options options;
  options.device = device;
  options.emulate_f64 = emulate;
  FixResult result = fix(module, options);
  if (!result.ok()) throw std::runtime_error(result.error);
  return std::move(result.words);
}

}  // namespace

std::vector<std::string> UsualKernels() {
  return {"orbit",    "shock_tube",     "molecules",       "survey",
          "options",  "operations-100", "operations-1000", "operations-10000",
          "sites-10", "sites-100",      "sites-1000"};
}

std::vector<std::string> UsualForms() { return {"generic", "emulated", "fixed-then-emulated"}; }

test::Spirv MakeKernel(const std::string& name) {
  const auto count = [&] { return std::stoul(name.substr(name.find('-') + 1)); };
  if (name.starts_with("operations-")) return test::KernelOfOperations(count());
  if (name.starts_with("sites-")) return test::KernelOfMathSites(count());
  const auto compiled = test::SourcePath("test_shaders/kernels") / (name + ".spv");
  return test::LoadShader(exists(compiled) ? compiled : compiled.parent_path() / (name + ".comp"));
}

test::Spirv MakeForm(const test::Spirv& kernel, std::string form) {
  if (form == "fixed-then-emulated") return MakeForm(MakeForm(kernel, "generic"), "emulated");
  if (!form.ends_with("-inline"))
    return Fixed(kernel, form == "emulated" ? "" : form, form == "emulated");
  form.erase(form.rfind('-'));
  // That target never gets the loop, and emulates as any other does.
  const test::Spirv calls =
      form == "emulated" ? Fixed(kernel, "lavapipe", true) : MakeForm(kernel, form);
  return test::Assemble(
      std::regex_replace(test::Disassemble(calls), std::regex("DontInline"), "Inline"),
      "spv1." + std::to_string(calls[1] >> 8 & 0xff));
}

}  // namespace spirv_fix_f64::bench
