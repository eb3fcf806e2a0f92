// Modules with things that no SPIRV-Tools knows. A `!` in the assembly gives a word by number.
#include <gmock/gmock.h>

#include <algorithm>

#include "spirv-fix-f64/fix.h"
#include "tests/driver/samples.h"
#include "tests/support/oracle.h"
#include "tests/support/pipeline.h"

namespace spirv_fix_f64::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr uint32_t kFNegate = 127;
// A value with one operand, which the assembler knows as OpFNegate or OpLogicalNot.
constexpr uint32_t kFutureValue = 60001;

std::vector<Spirv> InstructionsOf(const Spirv& module) {
  std::vector<Spirv> instructions;
  for (auto word = module.begin() + 5; word != module.end(); word += *word >> 16) {
    instructions.emplace_back(word, word + (*word >> 16));
  }
  return instructions;
}

// Only the first, since ours may follow.
Spirv WithOpcode(Spirv module, uint32_t from, uint32_t to) {
  for (size_t i = 5; i < module.size(); i += module[i] >> 16) {
    if ((module[i] & 0xFFFF) != from) continue;
    module[i] += to - from;
    return module;
  }
  throw std::logic_error("no such opcode");
}

Options Emulating() {
  Options options;
  options.emulate_f64 = true;
  return options;
}

// All but the Exp stand in the output, word for word and in their order.
void ExpectKept(const Spirv& input, const Spirv& output) {
  EXPECT_EQ(output[1], input[1]);
  const std::vector<Spirv> after = InstructionsOf(output);
  auto next = after.begin();
  for (const Spirv& instruction : InstructionsOf(input)) {
    if (instruction.size() == 6 && (instruction[0] & 0xFFFF) == 12 && instruction[4] == 27)
      continue;
    next = std::find(next, after.end(), instruction);
    ASSERT_NE(next, after.end()) << "lost opcode " << (instruction[0] & 0xFFFF);
    ++next;
  }
}

struct Novelty {
  std::string name;
  Sample sample;
  std::string mention;
  std::function<void(Spirv&)> edit = [](Spirv&) {};

  Spirv Words() const {
    Spirv module = sample.Words();
    edit(module);
    return module;
  }
};

void PrintTo(const Novelty& novelty, std::ostream* stream) { *stream << novelty.name; }

// The assembler reads on after a `!` until the next instruction that it can name.
const std::string kExp = "\n%y = OpExtInst %double %glsl Exp %x\n";
const std::string kFutureType = "%many = OpTypeVector %float 1000\n";
void MakeTypeUnknown(Spirv& module) { module = WithOpcode(module, 23, 60002); }

const Novelty kNovelties[] = {
    {"Capability", {.capabilities = "!0x00020011 !60000"}, "capability 60000"},
    {"Extension", {.capabilities = "OpExtension \"SPV_KHR_future\""}, "SPV_KHR_future"},
    {"InstructionSet",
     {.body = "!0x0006000C %float !900 !901 !7 %zero" + kExp,
      .capabilities = "!0x0004000B !901 !0x75747546 !0x00006572"},
     "'Future'",
     [](Spirv& module) { module[3] = 1000; }},
    {"Version", {}, "SPIR-V 1.7", [](Spirv& module) { module[1] = 0x00010700; }},
    {"SourceLanguage", {.debug = "!0x00030003 !999 !1"}, "language 999"},
    {"ExecutionMode", {.debug = "!0x00040010 %main !60000 !5"}, "mode 60000"},
    {"Decoration", {.debug = "!0x00040047 %buffer !60000 !5"}, "decoration 60000"},
    {"Annotation", {.debug = "OpDecorate %buffer Restrict\n!0x0003EA63 %zero !900"}, "60003"},
    {"Type",
     {.declarations = kFutureType + "%null = OpConstantNull %many"},
     "opcode 60002",
     MakeTypeUnknown},
    {"FloatEncoding",
     {.declarations = "!0x00040016 !900 !16 !60000 !0x0004002B !900 !901 !0x3F80"},
     "60000",
     [](Spirv& module) { module[3] = 1000; }},
    {"StorageClass",
     {.declarations = "!0x00040020 !900 !60000 %uint !0x0004003B !900 !901 !60000"},
     "class 60000",
     [](Spirv& module) { module[3] = 1000; }},
    {"Terminator",
     {.body = "OpBranch %next\n%dead = OpLabel\n!0x0001EA64\n%next = OpLabel" + kExp},
     "opcode 60004"},
    {"Trailer", {}, "opcode 60005", [](Spirv& module) { module.push_back(0x0001EA65); }},
};

class Unknown : public testing::TestWithParam<Novelty> {};
INSTANTIATE_TEST_SUITE_P(, Unknown, testing::ValuesIn(kNovelties),
                         testing::PrintToStringParamName());

TEST_P(Unknown, IsKeptWordForWordWhileTheMathIsFixed) {
  const Spirv module = GetParam().Words();
  const auto says_why = AllOf(HasSubstr("could not be validated"), HasSubstr(GetParam().mention));
  const CheckResult checked = check(module);
  EXPECT_THAT(checked.findings, ElementsAre(Field(&Finding::instruction, "Exp"))) << checked.error;
  EXPECT_THAT(checked.notes, ElementsAre(says_why));

  const FixResult fixed = fix(module);
  ASSERT_EQ(fixed.error, "");
  EXPECT_THAT(fixed.unvalidated, says_why);
  ExpectKept(module, fixed.words);
  EXPECT_THAT(check(fixed.words).findings, IsEmpty());
  EXPECT_EQ(fix(fixed.words).words, fixed.words);
  // What ended the module still does, after the new functions.
  EXPECT_EQ(fixed.words.back(), module.back());
}

TEST_P(Unknown, DoesNotStandInTheWayOfEmulation) {
  const FixResult emulated = fix(GetParam().Words(), Emulating());
  ASSERT_EQ(emulated.error, "");
  EXPECT_THAT(emulated.unvalidated, HasSubstr(GetParam().mention));
  EXPECT_FALSE(MayNeedFix(emulated.words, Emulating()));
}

double RunOn(const Driver& driver, const Spirv& module, double x) {
  const Device& device = Open(driver);
  const Buffer buffer(device, std::vector{x});
  ComputePipeline(device, {module}).Run({.buffers = Bind(buffer)});
  return buffer.Read<double>()[0];
}

// With its true opcode back, the output is valid and right.
TEST(UnknownInstruction, MayGiveTheOperandOfACall) {
  const Sample sample = {.body = "%n = OpFNegate %double %x\n%y = OpExtInst %double %glsl Exp %n"};
  const Spirv module = WithOpcode(sample.Words(), kFNegate, kFutureValue);
  const Spirv fixed = WithOpcode(fix(module).words, kFutureValue, kFNegate);
  EXPECT_EQ(ValidationErrors(fixed), "");
  EXPECT_LT(Truth("Exp", {-0.3}).ErrorOf(RunOn(Lavapipe(), fixed, 0.3)), 1);
  EXPECT_THAT(fix(module, Emulating()).error,
              AllOf(HasSubstr("opcode 60001"), HasSubstr("SPIRV_FIX_F64_SPIRV_RELEASE")));
}

TEST(UnknownInstruction, KeepsItsOperandsUnderEmulation) {
  constexpr uint32_t kLogicalNot = 168;
  const Sample sample = {.body = R"(%small = OpFOrdLessThan %bool %x %one
                                    %large = OpLogicalNot %bool %small
                                    %y = OpSelect %double %large %one %x)",
                         .declarations = "%bool = OpTypeBool\n%one = OpConstant %double 1"};
  const FixResult result = fix(WithOpcode(sample.Words(), kLogicalNot, kFutureValue), Emulating());
  ASSERT_EQ(result.error, "");
  const Spirv emulated = WithOpcode(result.words, kFutureValue, kLogicalNot);
  EXPECT_EQ(ValidationErrors(emulated), "");
  EXPECT_EQ(RunOn(SwiftShader(), emulated, 0.3), 0.3);
  EXPECT_EQ(RunOn(SwiftShader(), emulated, 7), 1);
}

TEST(UnknownInstruction, MayWriteTheVariablesThatItNames) {
  constexpr uint32_t kCopyMemory = 63;
  Sample sample = {.body = R"(OpStore %local %one
                              OpCopyMemory %local %place
                              %n = OpLoad %double %local
                              %y = OpExtInst %double %glsl Exp %n)",
                   .declarations = R"(%one = OpConstant %double 1
                                      %local_pointer = OpTypePointer Function %double)"};
  std::string text = sample.Text();
  text.insert(text.find("%place ="), "%local = OpVariable %local_pointer Function\n");
  const Spirv module = WithOpcode(Assemble(text), kCopyMemory, kFutureValue);
  const Spirv fixed = WithOpcode(fix(module).words, kFutureValue, kCopyMemory);
  EXPECT_LT(Truth("Exp", {0.3}).ErrorOf(RunOn(Lavapipe(), fixed, 0.3)), 1);
}

TEST(UnknownType, ThatMayHoldDoublesIsNeverNothingToFix) {
  const auto with = [](const std::string& component) {
    Spirv module =
        Sample{.body = "%e = OpExtInst %many %glsl Exp %null\n%y = OpCopyObject %double %x",
               .declarations =
                   "%many = OpTypeVector " + component + " 2\n%null = OpConstantNull %many"}
            .Words();
    MakeTypeUnknown(module);
    return module;
  };
  EXPECT_THAT(check(with("%double")).findings,
              ElementsAre(Field(&Finding::kind, Finding::Kind::kUnsupported)));
  EXPECT_THAT(fix(with("%double")).error, HasSubstr("Exp (%"));
  EXPECT_THAT(check(with("%float")).findings, IsEmpty());
  EXPECT_EQ(fix(with("%float")).words, with("%float"));
}

TEST(UnknownThings, DoNotExcuseDamage) {
  Sample sample = kNovelties[0].sample;
  sample.body = "%y = OpExtInst %double %glsl Exp %nowhere";
  EXPECT_THAT(fix(sample.Words()).error, HasSubstr("never defined"));
  sample.body = "!0x0003003D %double !2" + kExp;
  EXPECT_THAT(fix(sample.Words()).error, HasSubstr("invalid SPIR-V"));
  const Spirv module = kNovelties[0].Words();
  for (size_t size = 0; size < module.size(); ++size) {
    EXPECT_FALSE(fix(std::span(module).first(size)).ok()) << size << " words";
  }
}

TEST(UnknownThings, KeepOutWhatNeedsToKnowEverything) {
  const Spirv module = kNovelties[0].Words();
  const auto names_the_remedy = AllOf(HasSubstr("60000"), HasSubstr("SPIRV_FIX_F64_SPIRV_RELEASE"));
  Options options;
  options.optimizer_flags = {"-O"};
  EXPECT_THAT(fix(module, options).error, names_the_remedy);
  options = {};
  options.msl.emplace();
  EXPECT_THAT(fix(module, options).error, names_the_remedy);
}

}  // namespace
}  // namespace spirv_fix_f64::test
