#pragma once

#include <string_view>

namespace spirv_fix_f64 {

// What the output may rely on. The default is any driver that has Float64: Fma may be split,
// subnormals may be flushed, and division and roots are only seeds.
struct Target {
  // Without them, doubles are emulated on 32-bit integers.
  bool has_doubles = true;
  // Without them, so are 64-bit integers.
  bool has_int64 = true;
  // The output goes through naga, and holds only what WGSL can express.
  bool is_webgpu = false;
  // Each of these rules out a Fault: kDivision, kWholeNumbers and kSubnormals.
  bool divides_exactly = false;
  bool takes_numbers_apart = false;
  bool keeps_subnormals = false;
  // Fma is known to round twice. Where that is only possible, fusing in software costs too much.
  bool splits_fma = false;
  // Fma is known to round once.
  bool fuses_fma = false;
  // Its compiler moves loads past branches, at a cost that shows where math is fast.
  bool sinks_loads = false;
  // Its compiler keeps a function that is marked DontInline, so it needs no loop to build soon.
  bool keeps_functions = false;
  // Lavapipe 22 ends all loops of an invocation once they have made 65,535 trips.
  bool cuts_loops_short = false;
  // The driver is known not to do that.
  bool finishes_loops = false;
  // A double instruction costs as much as 32 or more on integers. At 16, fixed point only draws
  // level.
  bool has_slow_doubles = false;
  // The user decides this one: 64-bit integers may be used even if the module has none.
  bool may_use_int64 = false;
  // And this one: so may their atomics.
  bool may_use_int64_atomics = false;
  // The module decides this one: a rounding mode of any width can reach doubles on AMD and Intel.
  bool rounds_to_nearest = true;
  // And this one: the kernel is so large that it will hold one copy of each routine, so each
  // operation should be one call, and there should be few kinds.
  bool wants_plain_routines = false;

  // Whether math is computed with the driver's doubles, and not in fixed point.
  bool serves_math() const { return has_doubles && rounds_to_nearest && !has_slow_doubles; }
  // Every lavapipe has doubles.
  bool may_cut_loops() const { return cuts_loops_short || (has_doubles && !finishes_loops); }
};

// For a name of --device, or an empty one. Throws if there is none.
Target TargetNamed(std::string_view name, bool has_doubles);

}  // namespace spirv_fix_f64
