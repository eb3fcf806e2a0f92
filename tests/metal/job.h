// One dispatch or draw, which runs alike on a Vulkan driver and on the stand-in for Metal.
#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "tests/support/pipeline.h"

namespace spirv_fix_f64::test {

struct Job {
  // Bindings 0, 1, 2... of set 0.
  std::vector<Bytes> buffers;
  uint32_t groups = 1;
  // If not 0, the shader is a fragment shader, and covers a square of this side. Its attachment
  // comes back as one more buffer.
  uint32_t side = 0;
  Bytes push_constants = {};
  std::map<uint32_t, Bytes> specialization = {};
};

template <class T>
Bytes Pack(const std::vector<T>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {bytes.begin(), bytes.end()};
}

template <class T>
std::vector<T> Unpack(const Bytes& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

// A compute shader in groups of 64, with the double overloads of the math functions.
Spirv CompileKernel(const std::string& source, const std::vector<std::string>& flags = {});

// Returns the buffers afterwards.
std::vector<Bytes> RunOnVulkan(const Driver& driver, const Spirv& module, const Job& job);

// Empty if the buffers are the same bit for bit.
std::string FirstDifference(const std::vector<Bytes>& actual, const std::vector<Bytes>& expected);

}  // namespace spirv_fix_f64::test
