// The stand-in rejects what Metal's rules forbid.
#include "tests/metal/stand_in.h"

#include <gmock/gmock.h>

#include <sstream>

namespace spirv_fix_f64::test {
namespace {

using testing::HasSubstr;

std::string ErrorsOf(const std::string& statement, const std::string& declarations = "") {
  return StandInErrors(R"(// Metal Shading Language 2.3 for macOS.
#include <metal_stdlib>
using namespace metal;
template<typename T, size_t Num>
struct spvUnsafeArray
{
};
struct Pair { uint2 value; spvUnsafeArray<uint2, 2> array; };
void in_thread(thread const uint2&);
void in_group(threadgroup uint2&);
void in_device(const device uint2&);
void in_constant(constant uint2&);
)" + declarations + R"(
kernel void main0(device Pair& buffer, constant Pair& uniform) {
  threadgroup Pair shared;
  Pair own;
)" + statement + "}");
}

TEST(StandIn, CopiesValuesBetweenAddressSpaces) {
  EXPECT_EQ(ErrorsOf(R"(
own = uniform; shared = own; buffer = shared; own.array = buffer.array;
in_thread(own.value); in_group(shared.value); in_device(buffer.value); in_constant(uniform.value);
in_thread(own.array[1]); in_group(shared.array[1]); in_device(buffer.array[1]);
in_constant(uniform.array[1]);)"),
            "");
}

TEST(StandIn, RejectsAReferenceIntoAnotherAddressSpace) {
  const std::pair<std::string, std::string> spaces[] = {{"in_thread", "own"},
                                                        {"in_group", "shared"},
                                                        {"in_device", "buffer"},
                                                        {"in_constant", "uniform"}};
  for (const auto& [function, right] : spaces) {
    for (const auto& [unused, variable] : spaces) {
      if (variable == right) continue;
      std::ostringstream calls;
      calls << function << "(" << variable << ".value); " << function << "(" << variable
            << ".array[0]);";
      EXPECT_THAT(ErrorsOf(calls.str()), HasSubstr("2 errors generated")) << calls.str();
    }
  }
}

TEST(StandIn, RejectsOtherMisuses) {
  EXPECT_THAT(ErrorsOf("(device uint*)&shared.value;"), HasSubstr("mismatching address spaces"));
  EXPECT_THAT(ErrorsOf("device uint local;"), HasSubstr("invalid address space"));
  EXPECT_THAT(ErrorsOf("uniform.value.x = 1;"), HasSubstr("const-qualified"));
  EXPECT_THAT(
      ErrorsOf("atomic_fetch_add_explicit((thread atomic_uint*)&own, 1, memory_order_relaxed);"),
      HasSubstr("no matching function"));
  EXPECT_THAT(ErrorsOf("atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst);"),
              HasSubstr("undeclared identifier"));
  EXPECT_THAT(ErrorsOf("own.value = level;", "constant uint level = 1;"), HasSubstr("ambiguous"));
  EXPECT_THAT(ErrorsOf("", "constant uint kFar [[function_constant(65536)]];"),
              HasSubstr("65536 < 65536"));
}

}  // namespace
}  // namespace spirv_fix_f64::test
