// The device of tests/layer/client.cpp under Wine, where the caller has chosen the driver.

#include "tests/support/device.h"

namespace spirv_fix_f64::test {

Driver DefaultGpu() { return {"DefaultGpu", {}}; }

Device::Device(const Driver& /*driver*/, const Extensions& wanted, gpu::Int64 int64)
    : gpu::Device(gpu::FindPhysicalDevices().front(), wanted, int64) {}

}  // namespace spirv_fix_f64::test
