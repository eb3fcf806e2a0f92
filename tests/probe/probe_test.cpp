// The probe on real drivers, and on drivers that faulty_driver.cpp has spoiled.
#include <gmock/gmock.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <spirv/unified1/spirv.hpp11>

#include "numerics/catalogue.h"
#include "probe/assumptions.h"
#include "tests/layer/variable.h"
#include "tests/support/device.h"
#include "tests/support/files.h"

namespace spirv_fix_f64::test {
namespace {

namespace fs = std::filesystem;
using enum spv::Op;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const Gpu kWithAllTypes = {.name = "", .device = "generic", .has_doubles = true, .has_int64 = true};

template <class Number>
std::string Swap(Number from, Number to) {
  return std::to_string(static_cast<int>(from)) + " " + std::to_string(static_cast<int>(to));
}

// With `is_validated`, the validation layer takes the faulty driver for the real one.
Driver Faulty(Driver driver, const Environment& faults, bool is_validated = false) {
  static const TempFolder folder;
  WriteFile(folder / "faulty.json", R"({"file_format_version": "1.1.2", "layer": {
    "name": "VK_LAYER_faulty", "type": "GLOBAL", "library_path": ")" FAULTY_DRIVER R"(",
    "api_version": "1.3.239", "implementation_version": "1", "description": "Faults"}})");
  driver.environment.insert(faults.begin(), faults.end());
  driver.environment["VK_LAYER_PATH"] =
      "/usr/share/vulkan/explicit_layer.d:" + folder.path().string();
  driver.environment["VK_INSTANCE_LAYERS"] =
      is_validated ? "VK_LAYER_KHRONOS_validation:VK_LAYER_faulty" : "VK_LAYER_faulty";
  return driver;
}

// With no other program in reach, and no cache.
ProcessResult Probe(const Driver& driver, std::vector<std::string> arguments = {}) {
  Environment environment = driver.environment;
  environment.insert({{"PATH", "/nonexistent"}, {"MESA_SHADER_CACHE_DISABLE", "true"}});
  arguments.insert(arguments.begin(), {TOOL, "probe"});
  return RunProcess(arguments, {.environment = environment});
}

void ExpectAllRight(const ProcessResult& result, int forms) {
  EXPECT_EQ(result.exit_code, 0) << result.out << result.err;
  EXPECT_THAT(result.out, HasSubstr("Every result is right.\nBest here: --device"));
  EXPECT_THAT(result.out, Not(ContainsRegex("WRONG|Validation")));
  for (const CatalogueRow& row : kCatalogue) {
    const bool is_exact = row.name == "Fmod" || row.name == "Remainder";
    const std::string speed_and_error =
        std::string("( +0?\\.?0*[1-9][0-9.e-]* +0") + (is_exact ? ")" : "\\.[0-9]+)");
    EXPECT_THAT(result.out, ContainsRegex("\n" + std::string(row.name) + speed_and_error + "{" +
                                          std::to_string(forms) + "}\n"));
  }
}

TEST(Probe, PassesEveryDriverWithDoubles) {
  for (const Driver& driver : DriversWithDoubles()) ExpectAllRight(Probe(driver), 3);
}

TEST(Probe, EmulatesOnAValidatedVulkan10DeviceWithoutDoubles) {
  const ProcessResult result = Probe(Faulty(SwiftShader(), {{"FAULT_VERSION", "0"}}, true));
  ExpectAllRight(result, 1);
  EXPECT_THAT(result.out, HasSubstr("Vulkan 1.0.0"));
  EXPECT_THAT(result.out, HasSubstr("Best here: --device generic --emulate-f64\n"));
}

TEST(Probe, OnlyReportsAFaultThatTheDriversOwnTargetRepairs) {
  const ProcessResult result = Probe(
      Faulty(Lavapipe(),
             {{"FAULT_GLSL", Swap(GLSLstd450Sqrt, GLSLstd450FAbs)}, {"FAULT_VERSION", "1"}}, true));
  ExpectAllRight(result, 3);
  EXPECT_THAT(result.out, HasSubstr("Vulkan 1.1.0"));
  EXPECT_THAT(result.out, ContainsRegex("correctly rounded +no +nvidia.*\n    sqrt\\(x\\) is"));
}

TEST(Probe, FailsADriverThatBreaksItsOwnTargetAndNamesAnother) {
  const ProcessResult result = Probe(Faulty(
      Lavapipe(), {{"FAULT_GLSL", Swap(GLSLstd450Sqrt, GLSLstd450FAbs)}, {"FAULT_NVIDIA", "1"}}));
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.out, ContainsRegex("WRONG: --device nvidia[^\n]* assumes: Division"));
  EXPECT_THAT(result.out, ContainsRegex("Best here: --device (generic|lavapipe|amd|amd-rdna3)\n"));
}

// No assumption speaks of OpFNegate, so only the known values can show this.
TEST(Probe, FailsADriverThatGetsFunctionsWrong) {
  const ProcessResult result =
      Probe(Faulty(Lavapipe(), {{"FAULT_OPCODE", Swap(OpFNegate, OpCopyObject)}}));
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.out, Not(HasSubstr("assumes:")));
  EXPECT_THAT(result.out, ContainsRegex("WRONG: --device [a-z]+: Log\\(0x[^\n]* is [^\n]*, not "));
  EXPECT_THAT(result.out, HasSubstr("Some results are wrong"));
}

TEST(Probe, SaysWhyItCannotStart) {
  const auto expect_error = [](const ProcessResult& result, const std::string& message) {
    EXPECT_EQ(result.exit_code, 2) << message;
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr(message));
  };
  expect_error(Probe(Lavapipe(), {"--gpu", "1"}), "there is no GPU 1; GPU 0 is llvmpipe");
  expect_error(Probe(Lavapipe(), {"--gpu=-1"}), "there is no GPU -1");
  expect_error(Probe(Lavapipe(), {"--gpu", "first"}), "see probe --help");
  expect_error(Probe(Lavapipe(), {"-o", "out.spv"}), "see probe --help");
  expect_error(Probe(NoDriver()), "Vulkan finds no device");
  expect_error(Probe(NoLoader()), "cannot load libvulkan.so.1");
  expect_error(RunProcess({TOOL, "run", TOOL, "probe"}), "must see the driver itself");
  EXPECT_THAT(Probe(NoLoader(), {"--help"}).out, HasSubstr("--gpu"));
}

std::vector<std::string> RefutedClaims(const Device& device) {
  std::vector<std::string> claims;
  for (const probe::Outcome& outcome : probe::CheckAssumptions(device, kWithAllTypes)) {
    if (!outcome.holds()) claims.push_back(outcome.claim + ": " + outcome.counterexample);
  }
  return claims;
}

// No driver here passes them all by itself, so this shows that the checks ask nothing impossible.
TEST(Assumptions, AllHoldOfEmulatedDoubles) {
  Driver driver = Lavapipe();
  driver.environment.insert(
      {{"VK_ADD_LAYER_PATH", fs::path(TOOL).parent_path() / "../share/vulkan/explicit_layer.d"},
       {"VK_INSTANCE_LAYERS", "VK_LAYER_spirv_fix_f64"},
       {"SPIRV_FIX_F64_EMULATE", "1"}});
  EXPECT_THAT(RefutedClaims(Device(driver)), testing::ElementsAre(HasSubstr("Fma is split")));
}

TEST(Assumptions, AreEachRefutedByAFaultOfTheirKind) {
  const Device device(Faulty(Lavapipe(), {}));
  const auto expect = [&](const char* variable, const std::string& swap, const char* finding) {
    EXPECT_THAT(RefutedClaims(device), Not(Contains(HasSubstr(finding))));
    const ScopedVariable fault(variable, swap.c_str());
    EXPECT_THAT(RefutedClaims(device), Contains(HasSubstr(finding)));
  };
  const char* const core = "FAULT_OPCODE";
  const char* const glsl = "FAULT_GLSL";
  expect(core, Swap(OpUMulExtended, OpIAddCarry), "carries are exact: OpUMulExtended");
  expect(glsl, Swap(GLSLstd450InverseSqrt, GLSLstd450Sqrt), "bounds: inversesqrt");
  expect(core, Swap(OpShiftRightArithmetic, OpShiftRightLogical), "integers are exact: signed x");
  expect(core, Swap(OpFSub, OpFAdd), "round to nearest: x - y");
  expect(core, Swap(OpFSub, OpFAdd), "NoContraction is honoured: (x + y) - x");
  expect(core, Swap(OpFDiv, OpFMul), "correctly rounded: x / y");
  expect(glsl, Swap(GLSLstd450Floor, GLSLstd450Ceil), "are exact: floor");
  expect(glsl, Swap(GLSLstd450FSign, GLSLstd450FAbs), "Subnormals are kept: sign");
}

}  // namespace
}  // namespace spirv_fix_f64::test
