#pragma once

#include "ir/module.h"

namespace spirv_fix_f64::emulate {

// Whether the module has 64-bit integers only to join words to doubles, to split doubles, and to
// move their bits about, as Slang does for a ByteAddressBuffer. A device without doubles often
// lacks these too, and emulating them costs nothing and changes nothing for the host.
bool IntegersOnlyCarryDoubles(const Module& module);

}  // namespace spirv_fix_f64::emulate
