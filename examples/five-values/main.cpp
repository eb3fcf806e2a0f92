// Runs values.comp on lavapipe, and prints each result beside the true value from MPFR.
#include <cstdio>
#include <exception>
#include <numbers>

#include "tests/support/oracle.h"
#include "tests/support/pipeline.h"

namespace spirv_fix_f64::test {
namespace {

struct Call {
  const char* text;
  const char* function;
  double x;
};

constexpr Call kCalls[] = {{"exp(1e-6)", "Exp", 1e-6},
                           {"log(e)", "Log", std::numbers::e},
                           {"sin(0)", "Sin", 0},
                           {"cos(pi)", "Cos", std::numbers::pi},
                           {"sin(-pi/2)", "Sin", -std::numbers::pi / 2}};

bool RunAndPrint(const Spirv& module) {
  std::vector<double> inputs;
  for (const Call& call : kCalls) inputs.push_back(call.x);
  const std::vector<double> results = RunCompute<double>(Lavapipe(), module, inputs, inputs.size());

  std::printf("On %s:\n%-10s %20s %20s %6s\n", Open(Lavapipe()).description().c_str(), "",
              "computed", "true", "ULP");
  bool all_right = true;
  for (size_t i = 0; i < results.size(); ++i) {
    const Truth truth(kCalls[i].function, {kCalls[i].x});
    const double error = truth.ErrorOf(results[i]);
    std::printf("%-10s %20.17g %20.17g %6.2f\n", kCalls[i].text, results[i], truth.rounded(),
                error);
    all_right &= error < 1;
  }
  return all_right;
}

}  // namespace
}  // namespace spirv_fix_f64::test

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::fputs("usage: five-values MODULE.spv\n", stderr);
    return 2;
  }
  namespace test = spirv_fix_f64::test;
  return test::RunAndPrint(test::ReadSpirv(argv[1])) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "five-values: %s\n", error.what());
  return 2;
}
