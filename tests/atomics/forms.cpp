#include "tests/atomics/forms.h"

#include <ostream>
#include <sstream>
#include <stdexcept>

#include "tests/support/compile_once.h"

namespace spirv_fix_f64::test {
namespace {

std::vector<Form> AllForms() {
  std::vector<Form> forms = {{SwiftShader()}};
  for (const Driver& driver : DriversWithDoubles()) {
    for (const bool emulates : {true, false}) {
      forms.push_back({WithThreads(driver), emulates, /*locks=*/false});
      // Lavapipe 22 cannot wait for a thread that is paused while it has the lock. A test of its
      // own covers that.
      forms.push_back({WithThreads(driver, driver.name == Lavapipe().name ? 1 : 4), emulates});
    }
  }
  return forms;
}

// The loop is not meant for Debian 12's lavapipe, which takes 20 s to build it.
std::vector<Form> FormsWithLoop() {
  std::vector<Form> forms = AllForms();
  std::erase_if(forms, [](const Form& form) {
    return !form.emulates || form.driver.name.starts_with(Lavapipe().name);
  });
  return forms;
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(, LargeKernel, testing::ValuesIn(FormsWithLoop()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, Atomics, testing::ValuesIn(AllForms()),
                         testing::PrintToStringParamName());

Options Form::options() const {
  Options options;
  options.emulate_f64 = emulates;
  options.allow_int64_atomics = !locks;
  if (locks && !emulates) options.atomics.emplace();
  return options;
}

Spirv Form::Of(const Spirv& module) const {
  const FixResult result = fix(module, options());
  if (!result.ok()) throw std::runtime_error(result.error);
  const std::string errors = ValidationErrors(result.words);
  if (!errors.empty()) throw std::runtime_error(errors);
  const std::string allowed =
      Disassemble(module) + (locks ? "" : "OpCapability Int64\nOpCapability Int64Atomics\n");
  std::istringstream lines(Disassemble(result.words));
  for (std::string line; std::getline(lines, line);) {
    const size_t start = line.find("OpCapability");
    if (start == std::string::npos) continue;
    if (line.find(emulates ? "Float64" : "AtomicFloat64") != std::string::npos ||
        allowed.find(line.substr(start) + "\n") == std::string::npos) {
      throw std::runtime_error("the result has " + line);
    }
  }
  return result.words;
}

std::ostream& operator<<(std::ostream& stream, const Form& form) {
  return stream << form.driver << (form.emulates ? "Emulated" : "Native")
                << (form.locks ? "Lock" : "Int64");
}

Driver WithThreads(Driver driver, int threads) {
  driver.name += "On" + std::to_string(threads);
  driver.environment["LP_NUM_THREADS"] = std::to_string(threads);
  return driver;
}

Spirv Glsl(const std::string& source, const std::string& stage,
           const std::vector<std::string>& flags) {
  return CompileOnce(R"(#version 450
    #extension GL_EXT_buffer_reference : require
    #extension GL_EXT_shader_atomic_float : require
    #extension GL_EXT_shader_atomic_float2 : require
    #extension GL_KHR_memory_scope_semantics : require
    #define RELAXED gl_ScopeDevice, 0, 0
  )" + source,
                     stage, flags);
}

std::vector<double> RunOn(const Driver& driver, const Spirv& module,
                          const std::vector<double>& values, uint32_t groups) {
  const Device& device = Open(driver);
  const Buffer data(device, values);
  ComputePipeline(device, {module})
      .Run({.buffers = Bind(data), .push_constants = BytesOf(data.address())}, groups);
  return data.Read<double>();
}

}  // namespace spirv_fix_f64::test
