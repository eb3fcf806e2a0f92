#pragma once

namespace spirv_fix_f64 {

// The 64-bit atomics that are enabled in one kind of memory.
struct MemoryAtomics {
  bool integers = false;
  // These three are on doubles. The first covers loads and stores too.
  bool exchange = false;
  bool add = false;
  bool min_max = false;

  bool operator==(const MemoryAtomics&) const = default;
};

// Where a module has an atomic on doubles that the device lacks, all those in that kind of memory
// are built from atomics on integers: of 64 bits if there are any, and otherwise of 32.
struct DeviceAtomics {
  MemoryAtomics buffers;
  MemoryAtomics workgroup;

  bool operator==(const DeviceAtomics&) const = default;
};

}  // namespace spirv_fix_f64
