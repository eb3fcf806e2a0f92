// Many invocations and few doubles: no update is lost, and nothing hangs.
#include <algorithm>
#include <bit>
#include <cmath>

#include "tests/atomics/forms.h"
#include "tests/atomics/tally.h"
#include "tests/support/inlined_size.h"

namespace spirv_fix_f64::test {
namespace {

using testing::ElementsAre;

// Its multiples are exact, and differ in both words.
constexpr double kUnit = 0x1.0000c001p0;
constexpr uint32_t kGroup = 64;
constexpr uint32_t kGroups = 512;
constexpr uint32_t kInvocations = kGroup * kGroups;

const std::string kPrelude = R"(
  layout(local_size_x = 64) in;
  const double kUnit = 1.0lf + 49153.0lf / 4294967296.0lf;
  #define i gl_GlobalInvocationID.x
)";

// Whether they are kUnit times 0, 1, 2... in some order.
testing::AssertionResult AreAllTickets(std::vector<double> values) {
  if (std::ranges::any_of(values, [](double x) { return std::isnan(x); })) {
    return testing::AssertionFailure() << "one is a NaN";
  }
  std::ranges::sort(values);
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] == static_cast<double>(i) * kUnit) continue;
    return testing::AssertionFailure() << "ticket " << i << " is " << values[i] / kUnit;
  }
  return testing::AssertionSuccess();
}

// Each invocation keeps what `atomic` returns. Those values and the last one follow each other.
std::vector<double> DrawTickets(const Form& form, const std::string& atomic,
                                const std::string& pragma = "") {
  const Spirv module = Glsl(pragma + kPrelude + R"(
    layout(binding = 0) buffer Data { double counter, tickets[]; };
    layout(buffer_reference) buffer Counter { double value; };
    layout(push_constant) uniform Push { Counter pointer; };
    void main() { tickets[i] = )" +
                            atomic + "; }");
  return RunOn(form.driver, form.Of(module), std::vector<double>(kInvocations + 1), kGroups);
}

TEST_P(Atomics, SumsInABufferReturnEachValueOnce) {
  EXPECT_TRUE(AreAllTickets(DrawTickets(GetParam(), "atomicAdd(counter, kUnit)")));
}

TEST_P(Atomics, SumsThroughAnAddressAndABindingAgree) {
  EXPECT_TRUE(AreAllTickets(DrawTickets(
      GetParam(), "i % 3 == 0 ? atomicAdd(counter, kUnit) : atomicAdd(pointer.value, kUnit)")));
}

TEST_P(Atomics, SumsWorkUnderTheVulkanMemoryModel) {
  EXPECT_TRUE(AreAllTickets(DrawTickets(GetParam(),
                                        "atomicAdd(counter, kUnit, gl_ScopeQueueFamily, "
                                        "gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease)",
                                        "#pragma use_vulkan_memory_model")));
}

TEST_P(Atomics, SumsMayAcquireAndRelease) {
  EXPECT_TRUE(AreAllTickets(DrawTickets(GetParam(),
                                        "atomicAdd(counter, kUnit, gl_ScopeDevice, "
                                        "gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease)")));
}

// The first workgroup holds the lock by hand, for far more than the attempts that are free.
TEST(Pauses, EndOnceTheLockIsFree) {
  const Form form = {SwiftShader()};
  const Spirv module = Glsl(kPrelude + R"(
    layout(binding = 0) buffer Data { double counter, tickets[]; };
    layout(binding = 0) buffer Words { uint low, high; };
    void main() {
      if (i == 0) {
        uint work = 1;
        for (uint k = 0; k < 4000000; ++k) work = work * work + k;
        atomicExchange(high, work == 0x5BD1E995 ? 1 : 0);
      }
      barrier();
      tickets[i] = atomicAdd(counter, kUnit);
    })");
  std::vector<double> data(kInvocations + 1);
  data[0] = std::bit_cast<double>(uint64_t{0x7FF5A70C} << 32);
  EXPECT_TRUE(AreAllTickets(RunOn(form.driver, form.Of(module), data, kGroups)));
}

TEST(Semantics, BecomeFencesAroundTheLoop) {
  const Spirv module = Glsl(R"(
    layout(binding = 0) buffer Data { double x; };
    void main() {
      atomicAdd(x, 1.0lf, gl_ScopeDevice, gl_StorageSemanticsImage, gl_SemanticsAcquireRelease);
    })");
  // Images and buffers are 2,112 together. 4 releases, and 2 acquires.
  EXPECT_THAT(Disassemble(Form().Of(module)),
              testing::ContainsRegex("OpMemoryBarrier %int_1 %uint_2116\n.*OpAtomicExchange.*"
                                     "OpAtomicXor.*OpMemoryBarrier %int_1 %uint_2114\n"));
}

TEST_P(Atomics, ExchangesPassEachValueOnOnce) {
  EXPECT_TRUE(AreAllTickets(DrawTickets(GetParam(), "atomicExchange(counter, (i + 1) * kUnit)")));
}

TEST_P(Atomics, LoadsSeeOnlyWhatWasStored) {
  const Spirv module = Glsl(kPrelude + R"(
    layout(binding = 0) buffer Data { double cell, seen[]; };
    void main() {
      if (i % 2 == 0) atomicStore(cell, i * kUnit, RELAXED);
      seen[i] = atomicLoad(cell, RELAXED);
    })");
  const auto seen = RunOn(GetParam().driver, GetParam().Of(module),
                          std::vector<double>(kInvocations + 1), kGroups);
  EXPECT_GT(seen[0], 0);
  for (const double x : seen) ASSERT_EQ(x, 2 * std::round(x / kUnit / 2) * kUnit);
}

TEST_P(Atomics, MinimaAndMaximaFindTheExtremes) {
  const Spirv module = Glsl(kPrelude + R"(
    layout(binding = 0) buffer Data { double least, most, gaps[]; };
    void main() {
      double x = (i + 1) * kUnit;
      gaps[i] = atomicMax(most, x) - atomicMin(least, -x);
    })");
  const auto data = RunOn(GetParam().driver, GetParam().Of(module),
                          std::vector<double>(kInvocations + 2), kGroups);
  EXPECT_EQ(data[0], -kUnit * kInvocations);
  EXPECT_EQ(data[1], kUnit * kInvocations);
  for (const double x : data) ASSERT_EQ(x, std::round(x / kUnit) * kUnit);
}

TEST_P(Atomics, SumsInWorkgroupMemoryReturnEachValueOnce) {
  const Spirv module = Glsl(kPrelude + R"(
    layout(binding = 0) buffer Data { double total, tickets[]; };
    shared double partial, before;
    void main() {
      if (gl_LocalInvocationIndex == 0) partial = 0;
      barrier();
      double ticket = atomicAdd(partial, kUnit);
      barrier();
      if (gl_LocalInvocationIndex == 0) before = atomicAdd(total, partial);
      barrier();
      tickets[i] = before + ticket;
    })");
  EXPECT_TRUE(AreAllTickets(RunOn(GetParam().driver, GetParam().Of(module),
                                  std::vector<double>(kInvocations + 1), kGroups)));
}

// Those deeper in the kernel's nesting go first there, so they must never wait for the others.
TEST_P(LargeKernel, SumsAtDifferentDepthsDoNotWaitForEachOther) {
  std::string steps;
  for (int step = 0; step < 60; ++step) steps += "x = x * one + zero;";
  const Spirv module = Glsl(kPrelude + R"(
    layout(binding = 0) buffer Data { double one, zero, counter, tickets[]; };
    layout(buffer_reference) buffer Pointer { double pad[2], value; };
    layout(push_constant) uniform Push { Pointer pointer; };
    void main() {
      precise double x = kUnit;)" +
                            steps + R"(
      if (i % 2 == 0) {
        tickets[i] = atomicAdd(counter, x);
      } else {
        for (uint k = 0; k < 3; ++k) {
          if (k == i % 3) tickets[i] = atomicAdd(pointer.value, x);
        }
      }
    })");
  const Spirv code = GetParam().Of(module);
  // Inlined, the steps alone have 36,000.
  EXPECT_LT(SizeAfterInlining(code).instructions, 10'000);
  std::vector<double> data(3 + 16 * kGroup);
  data[0] = 1;
  data = RunOn(GetParam().driver, code, data, 16);
  EXPECT_TRUE(AreAllTickets({data.begin() + 2, data.end()}));
}

// A triangle's edge and a demotion both leave helper invocations. The step comes from the stage
// before.
TEST_P(Atomics, HelperInvocationsNeitherCountNorWait) {
  const Spirv vertex = Glsl(R"(
    layout(location = 0) flat out double step;
    void main() {
      step = 1.0lf + 49153.0lf / 4294967296.0lf;
      gl_Position = vec4(gl_VertexIndex == 1 ? 0.9 : -1, gl_VertexIndex == 2 ? 0.9 : -1, 0, 1);
    })",
                            "vert");
  const Spirv fragment = Glsl(R"(
    #extension GL_EXT_demote_to_helper_invocation : require
    layout(binding = 0) buffer Data { double sum; };
    layout(location = 0) flat in double step;
    layout(location = 0) out vec4 color;
    void main() {
      if (int(gl_FragCoord.x) % 3 == 0) demote;
      color = vec4(1, dFdx(float(atomicAdd(sum, step))), 0, 0);
    })",
                              "frag");
  const Device& device = Open(GetParam().driver);
  const Buffer sum(device, sizeof(double));
  const auto pixels = Draw(device, {.vertex = {GetParam().Of(vertex)},
                                    .fragment = {GetParam().Of(fragment)},
                                    .arguments = {.buffers = Bind(sum)},
                                    .width = 130,
                                    .height = 130})
                          .Read<float>();
  double drawn = 0;
  for (size_t i = 0; i < pixels.size(); i += 4) drawn += pixels[i];
  EXPECT_GT(drawn, 4000);
  EXPECT_THAT(sum.Read<double>(), ElementsAre(drawn * kUnit));
}

TEST_P(Atomics, AMonteCarloTallyFromSlangLosesNothing) {
  ExpectRightTallies(Open(GetParam().driver), GetParam().Of(TallyKernel()), 1 << 15);
}

class OldLavapipe : public testing::TestWithParam<bool> {
 protected:
  const Form form_ = {WithThreads(Lavapipe()), /*emulates=*/true, /*locks=*/GetParam()};
};

INSTANTIATE_TEST_SUITE_P(, OldLavapipe, testing::Bool(),
                         [](const auto& test) { return test.param ? "Lock" : "Int64"; });

// Whether a release cuts loops short or not, a sum is never too small.
TEST_P(OldLavapipe, ASumIsRightOrNanOnceTheTripsAreUsedUp) {
  const Spirv code = form_.Of(Glsl(kPrelude + R"(
    layout(binding = 0) buffer Data { double rounds, sum; };
    void main() { for (uint k = uint(rounds); k != 0; --k) atomicAdd(sum, 1.0lf); })"));
  EXPECT_EQ(RunOn(form_.driver, code, {6500, 0})[1], 6500 * kGroup);
  const double sum = RunOn(form_.driver, code, {10'000, 0})[1];
  EXPECT_TRUE(std::isnan(sum) || sum == 10'000 * kGroup) << sum;
}

TEST_P(OldLavapipe, ASumIsRightOrNanWhenThreadsArePaused) {
  const Form crowded = {WithThreads(Lavapipe(), 16), form_.emulates, form_.locks};
  const std::vector<double> tickets = DrawTickets(crowded, "atomicAdd(counter, kUnit)");
  if (form_.locks && std::isnan(tickets[0])) return;
  EXPECT_TRUE(AreAllTickets(tickets));
}

}  // namespace
}  // namespace spirv_fix_f64::test
