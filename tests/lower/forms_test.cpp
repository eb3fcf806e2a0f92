// What the pass makes of constant operands, of neighbouring sites and of narrowed calls.
#include <cmath>
#include <iomanip>
#include <sstream>

#include "numerics/catalogue.h"
#include "tests/lower/lowering.h"
#include "tests/support/glsl_functions.h"
#include "tests/support/inlined_size.h"

namespace spirv_fix_f64::test {
namespace {

std::string Constant(const std::string& name, double value) {
  std::ostringstream text;
  text << '%' << name << " = OpConstant %double " << std::hexfloat << value << '\n';
  return text.str();
}

Spirv Kernel(const std::string& body, const std::string& declarations = "") {
  return Lower(AssemblyKernel{.declarations = declarations, .body = body}.Assembled());
}

TEST_P(OnDriver, ConstantOperandsFoldToTheRightValue) {
  for (const CatalogueRow& function : kGlslFunctions) {
    for (const Input input : {Input{0.75, 1.25}, Input{0x1.6ac5b262ca1ffp+849, -0.3}}) {
      const Spirv kernel =
          Kernel("%result = OpExtInst %double %glsl " + std::string(function.name) +
                     (function.arity == 2 ? " %a %b" : " %a"),
                 Constant("a", input.x) + Constant("b", input.y));
      EXPECT_EQ(CountOf(kernel, "OpExtInst "), 0U) << function.name;
      ExpectUnderOneUlp(GetParam(), kernel, function.name, {input});
    }
  }
}

TEST_P(OnDriver, PowWithAConstantExponentIsShortAndRight) {
  const size_t general = UsualPathLength(Kernel("%result = OpExtInst %double %glsl Pow %x %y"));
  for (const double y : {0.0, 1.0, 2.0, 3.0, 0.5, -0.5, -1.0, -2.0, 7.0, -16.0, 2.2}) {
    const Spirv kernel = Kernel("%result = OpExtInst %double %glsl Pow %x %c", Constant("c", y));
    EXPECT_LT(UsualPathLength(kernel), y == 2.2 ? general : general * 2 / 3) << y;
    std::vector<Input> inputs = AllInputs("Degrees", 2000, 6);
    for (Input& input : inputs) input.y = y;
    ExpectUnderOneUlp(GetParam(), kernel, "Pow", inputs);
  }
}

TEST_P(OnDriver, PowWithAConstantBaseIsShortAndRight) {
  for (const double x : {2.0, 10.0, -3.0, 1.0, 0.0, 0.999}) {
    const Spirv kernel = Kernel("%result = OpExtInst %double %glsl Pow %c %y", Constant("c", x));
    EXPECT_LT(UsualPathLength(kernel), 25U) << x;
    std::vector<Input> inputs = AllInputs("Degrees", 2000, 7);
    for (Input& input : inputs) input = {x, input.x};
    ExpectUnderOneUlp(GetParam(), kernel, "Pow", inputs);
  }
}

TEST_P(OnDriver, Atan2WithAConstantOperandIsRight) {
  for (const double c : {0.0, -0.0, 1.0, -1.0, 3.0}) {
    std::vector<Input> inputs = AllInputs("Degrees", 2000, 8);
    for (Input& input : inputs) input.y = c;
    ExpectUnderOneUlp(GetParam(),
                      Kernel("%result = OpExtInst %double %glsl Atan2 %x %c", Constant("c", c)),
                      "Atan2", inputs);
    for (Input& input : inputs) input = {c, input.x};
    ExpectUnderOneUlp(GetParam(),
                      Kernel("%result = OpExtInst %double %glsl Atan2 %c %y", Constant("c", c)),
                      "Atan2", inputs);
  }
}

TEST_P(OnDriver, NeighboursShareTheirWorkAndStayRight) {
  // Apart, sin and cos take 19 operations each, exp 16, sinh 29 and cosh 27.
  const std::tuple<std::string, std::string, size_t> pairs[] = {{"Sin", "Cos", 26},
                                                                {"Cos", "Sin", 26},
                                                                {"Exp", "Sinh", 33},
                                                                {"Cosh", "Exp", 33},
                                                                {"Sinh", "Cosh", 37}};
  for (const auto& [function, companion, operations] : pairs) {
    std::ostringstream body;
    body << "%other = OpExtInst %double %glsl " << companion << " %x\nOpStore %y_pointer %other\n"
         << "%result = OpExtInst %double %glsl " << function << " %x";
    const Spirv kernel = Kernel(body.str());
    EXPECT_EQ(UsualPathLength(kernel), operations) << function;
    ExpectUnderOneUlp(GetParam(), kernel, function, AllInputs(function, 5000, 9));
  }
}

TEST(Lowering, SharesWorkThroughVariablesAndRepeatedExpressions) {
  const auto length = [](const char* statements) {
    return UsualPathLength(Lower(GlslKernel(statements)));
  };
  const size_t apart = length("result = sin(x) + cos(y);");
  EXPECT_LE(length("double s = sin(x); inputs[index].x = s; result = s + cos(x);") + 10, apart);
  EXPECT_LE(length("result = sin(x * y) + cos(x * y);") + 8, apart);
  EXPECT_EQ(length("double n = 2; result = pow(x, n);"), 1U);
}

TEST_P(OnDriver, AVariableThatChangesBetweenNeighboursIsReadAgain) {
  const std::string declarations = R"(
    double global;
    void Assign(out double to, double from) { to = from; }
    void AssignGlobal(double from) { global = from; })";
  for (const char* statements :
       {"double v = y; inputs[index].y = sin(v); v = x; result = cos(v);",
        "double v = y; inputs[index].y = sin(v); Assign(v, x); result = cos(v);",
        "global = y; inputs[index].y = sin(global); global = x; result = cos(global);",
        "global = y; inputs[index].y = sin(global); AssignGlobal(x); result = cos(global);",
        "dvec2 v = dvec2(y); inputs[index].y = sin(v).x; v[index & 1] = x; result = cos(v)[index & "
        "1];",
        "double v = y; inputs[index].y = sin(v); modf(x, v); result = cos(v);",
        "inputs[index].x = sin(inputs[index].y); inputs[index].y = x; result = "
        "cos(inputs[index].y);"}) {
    SCOPED_TRACE(statements);
    ExpectUnderOneUlp(GetParam(), Lower(GlslKernel(statements, declarations)), "Cos",
                      {{1, 2}, {1e7, 3}, {-5, 1e300}});
  }
}

TEST_P(OnDriver, PowsOfOneMagnitudeAreComputedOnce) {
  const Spirv kernel = Kernel(R"(
    %negated = OpFNegate %double %x
    %magnitude = OpExtInst %double %glsl FAbs %x
    %even = OpExtInst %double %glsl Pow %magnitude %y
    %plain = OpExtInst %double %glsl Pow %x %y
    %result = OpExtInst %double %glsl Pow %negated %y
    OpStore %x_pointer %even
    OpStore %y_pointer %plain)");
  EXPECT_EQ(UsualPathLength(kernel),
            UsualPathLength(Kernel("%result = OpExtInst %double %glsl Pow %x %y")));
  std::vector<Input> inputs = AllInputs("Pow", 2000, 10);
  std::vector<Input> negated = inputs;
  for (Input& input : negated) input.x = -input.x;
  const WorstCase worst = FindWorstCase("Pow", inputs, RunKernel(GetParam(), kernel, negated));
  EXPECT_LT(worst.ulp, 1) << worst.Describe();
}

Spirv HlslKernel(const std::string& expression) {
  return CompileGlsl(R"(
    [[vk::binding(0)]] RWStructuredBuffer<double2> inputs;
    [[vk::binding(1)]] RWStructuredBuffer<double> outputs;
    [numthreads(64, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
      double x = inputs[id.x].x;
      outputs[id.x] = )" +
                         expression + "; }",
                     "comp", {"-D", "-e", "main", "-Od"});
}

TEST_P(OnDriver, WideningRestoresThePrecisionThatHlslDrops) {
  const Spirv narrowed = HlslKernel("exp(x)");
  EXPECT_EQ(Lower(narrowed, {.only_illegal = true}), narrowed);
  const Spirv widened = Lower(narrowed);
  EXPECT_EQ(Lower(widened, {.widen = true}), widened);
  ExpectUnderOneUlp(GetParam(), widened, "Exp", RandomInputs("Exp", 1000, 11));
  ExpectUnderOneUlp(GetParam(), Lower(HlslKernel("pow(x, 1.5f)"), {.widen = true}), "Pow",
                    {{0.1, 1.5}, {1e100, 1.5}});
}

TEST_P(OnDriver, WideningFollowsFloatsThroughSplatsArithmeticAndNestedCalls) {
  const std::pair<const char*, const char*> cases[] = {{"pow(inputs[id.x], x).y", "Pow"},
                                                       {"-exp(x) * -1.0f", "Exp"},
                                                       {"exp(inputs[id.x]).yx.y", "Exp"},
                                                       {"exp(pow(x, 1.0f))", "Exp"}};
  for (const auto& [expression, function] : cases) {
    SCOPED_TRACE(expression);
    const Spirv widened = Lower(HlslKernel(expression), {.widen = true});
    EXPECT_EQ(Lower(widened, {.widen = true}), widened);
    ExpectUnderOneUlp(GetParam(), widened, function, {{0.1, 0.1}, {100.3, 100.3}});
  }
  const Spirv without_call = HlslKernel("float(x) * 0.5f + exp(float(id.x))");
  EXPECT_EQ(Lower(without_call, {.widen = true, .only_illegal = true}), without_call);
}

// A driver compiles the rare path again for each site.
TEST(Forms, QuotientsAndRootsAreSmallAfterInlining) {
  const InlinedSize empty = SizeAfterInlining(GlslKernel("result = x;"));
  for (const std::string value : {"x / y", "sqrt(x)", "inversesqrt(x)"}) {
    const InlinedSize size = SizeAfterInlining(Lower(GlslKernel("result = " + value + ";")));
    EXPECT_LE(size.instructions - empty.instructions, 330) << value;
    EXPECT_LE(size.blocks - empty.blocks, 6) << value;
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
