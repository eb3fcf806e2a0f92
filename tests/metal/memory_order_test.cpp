// Atomics and barriers keep their order in Metal source, or there is none.
#include <gmock/gmock.h>

#include "tests/metal/runs.h"
#include "tests/metal/stand_in.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const MslOptions kWithFences = {.version = "3.2", .entry = ""};

const std::string kDeviceFence =
    R"(atomic_thread_fence\(mem_flags::mem_device[^;]*seq_cst, thread_scope_device\);)";

// The first thread of each workgroup stores its share, and the last one to arrive adds them up.
Spirv LastOneSums(const std::string& arrive, const std::string& pragma = "") {
  return CompileKernel(pragma + R"(
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) coherent buffer Shares { double total; uint arrivals; double shares[3]; };
void main() {
  if (gl_LocalInvocationID.x != 0) return;
  shares[gl_WorkGroupID.x] = gl_WorkGroupID.x + 0.5LF;
  uint before;
)" + arrive + R"(
  if (before == 2) total = shares[0] + shares[1] + shares[2];
})");
}

void ExpectOrderedFromVersion32(const Spirv& module, const std::string& instruction) {
  EXPECT_THAT(Refusal(module, {.version = "3.1", .entry = ""}),
              AllOf(HasSubstr(instruction + " in function"), HasSubstr("(main)"),
                    HasSubstr("--msl-version 3.2")));
  const std::string msl = Translate(module, kWithFences).msl;
  EXPECT_THAT(msl,
              ContainsRegex(R"(shares\[gl_WorkGroupID.x\] = .*)" + kDeviceFence +
                            ".*atomic_fetch_add_explicit.*" + kDeviceFence + R"(.*shares\[0\])"));
  EXPECT_THAT(msl,
              AllOf(HasSubstr("coherent device Shares&"), Not(HasSubstr("coherent coherent"))));
  EXPECT_EQ(Unpack<double>(RunOnStandIn(msl, {.buffers = {Bytes(40)}, .groups = 3})[0])[0], 4.5);
}

TEST(MetalOrder, AnAtomicThatAcquiresAndReleasesGetsFences) {
  for (const char* pragma : {"", "#pragma use_vulkan_memory_model"}) {
    ExpectOrderedFromVersion32(
        LastOneSums("before = atomicAdd(arrivals, 1, gl_ScopeDevice, "
                    "gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);",
                    pragma),
        "OpAtomicIAdd");
  }
}

TEST(MetalOrder, MemoryBarriersAroundARelaxedAtomicBecomeFences) {
  ExpectOrderedFromVersion32(
      LastOneSums("memoryBarrierBuffer(); before = atomicAdd(arrivals, 1); memoryBarrierBuffer();"),
      "OpMemoryBarrier");
}

TEST(MetalOrder, AControlBarrierOfDeviceScopeGetsFences) {
  const std::string barrier =
      "controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice, gl_StorageSemanticsBuffer, "
      "gl_SemanticsAcquireRelease);";
  ExpectOrderedFromVersion32(LastOneSums(barrier + "before = atomicAdd(arrivals, 1);" + barrier),
                             "OpControlBarrier");
}

TEST(MetalOrder, AReleaseHasItsFenceBeforeAndAnAcquireAfter) {
  const std::string msl = Translate(CompileKernel(R"(
#extension GL_KHR_memory_scope_semantics : require
shared uint flag;
layout(binding = 0) buffer Seen { uint seen; };
void main() {
  atomicStore(flag, 7u, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease);
  seen = atomicLoad(flag, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquire);
})"),
                                    kWithFences)
                              .msl;
  const std::string fence =
      R"(atomic_thread_fence\(mem_flags::mem_threadgroup, [^;]*_threadgroup\);)";
  EXPECT_THAT(msl,
              ContainsRegex(fence + R"(\s+atomic_store[^;]*;[^;]*atomic_load[^;]*;\s+)" + fence));
  EXPECT_THAT(msl, Not(HasSubstr("coherent")));
  EXPECT_EQ(Unpack<uint32_t>(RunOnStandIn(msl, {.buffers = {Bytes(4)}})[0])[0], 7);
}

TEST(MetalOrder, RelaxedAtomicsAndBarriersWithinAWorkgroupNeedNoFence) {
  const Spirv module = CompileKernel(R"(
layout(binding = 0) buffer Slots { uint next; uint slots[]; };
void main() {
  slots[atomicAdd(next, 1)] = 1;
  memoryBarrierBuffer();
  barrier();
})");
  for (const MslOptions& options : {MslOptions(), kWithFences}) {
    const std::string msl = Translate(module, options).msl;
    EXPECT_THAT(
        msl, HasSubstr("threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup)"));
    EXPECT_THAT(msl, Not(ContainsRegex("fence|coherent|_barrier.*_barrier")));
  }
}

TEST(MetalOrder, AMemoryBarrierThatFewThreadsReachMakesNoneWait) {
  const auto kernel = [](const std::string& index) {
    return CompileKernel(R"(
layout(binding = 0) buffer Slots { uint next; uint slots[]; };
void main() {
  if (gl_LocalInvocationID.x == 0) { slots[)" +
                         index + R"(] = 1; groupMemoryBarrier(); }
  barrier();
})");
  };
  EXPECT_THAT(Translate(kernel("0")).msl,
              AllOf(HasSubstr("}\n    threadgroup_barrier(mem_flags::mem_device"),
                    Not(ContainsRegex("_barrier.*_barrier"))));
  EXPECT_THAT(Refusal(kernel("atomicAdd(next, 1)")), HasSubstr("without a control barrier"));
}

TEST(MetalOrder, ImagesThatPassDataBetweenWorkgroupsAreRefused) {
  const Spirv module = CompileKernel(R"(
layout(binding = 0) buffer Counts { uint arrivals, before; };
layout(binding = 1, r32f) coherent uniform image2D shares;
void main() {
  imageStore(shares, ivec2(0), vec4(1));
  memoryBarrierImage();
  before = atomicAdd(arrivals, 1);
})");
  EXPECT_THAT(Refusal(module, kWithFences), HasSubstr("cannot do for images"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
