#include "tests/math/host_math.h"

#include <cstdlib>

#include "passes/math/functions.h"
#include "passes/math/pow_constant.h"
#include "passes/value/host.h"

namespace spirv_fix_f64::test {
namespace {

template <Arithmetic arithmetic>
HostArithmetic Instantiate(std::string_view name) {
  using F = Value<Host<arithmetic>, double>;
  std::vector<HostForm> forms;
  forms.reserve(kMathFunctions<F>.size() + kSharedForms<F>.size());
  for (const auto& row : kMathFunctions<F>) {
    forms.push_back({row.name, std::string(row.name),
                     [&row](double x, double y) { return row.evaluate(x, y).storage(); }});
  }
  for (const auto& row : kSharedForms<F>) {
    forms.push_back({row.name, std::string(row.name) + "Beside" + std::string(row.companion),
                     [&row](double x, double) { return row.evaluate(x).storage(); }});
  }
  return {name, forms,
          [](double x, double y) { return PowWithExponent<F>(x, y).value().storage(); }};
}

}  // namespace

const std::vector<HostArithmetic>& HostArithmetics() {
  static const std::vector<HostArithmetic> arithmetics = {
      Instantiate<Arithmetic{.flushes_subnormals = true}>("fused, flushing"),
      Instantiate<Arithmetic{.splits_fma = true}>("split"),
      Instantiate<Arithmetic{.seed_error = 3}>("fused, high seeds"),
      Instantiate<Arithmetic{.splits_fma = true, .flushes_subnormals = true, .seed_error = -3}>(
          "split, flushing, low seeds")};
  return arithmetics;
}

size_t SampleCount() {
  const char* count = std::getenv("SPIRV_FIX_F64_SAMPLES");
  return count != nullptr ? std::strtoull(count, nullptr, 10) : 200'000;
}

}  // namespace spirv_fix_f64::test
