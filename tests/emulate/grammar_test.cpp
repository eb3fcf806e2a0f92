// Holds the pass against the grammar in SPIRV-Headers: each instruction is emulated, is refused by
// name, or takes no double in a shader.
#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "tests/emulate/emulation.h"

namespace spirv_fix_f64::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// Instructions of one form. In the form, @ stands for each name in turn.
struct Sample {
  std::string form;
  std::string names;
};

const Sample kEmulated[] = {
    {"%r = @ %dvec3", "OpUndef"},
    {"%r = @ %dvec3 %v", "OpFNegate OpCopyObject OpArithmeticFenceEXT"},
    {"%r = @ %dvec3 %v %v", "OpFAdd OpFSub OpFMul OpFDiv OpFRem OpFMod"},
    {"%r = @ %bool %d", "OpIsNan OpIsInf OpSubgroupAllEqualKHR"},
    {"%r = @ %bool %d %d",
     "OpFOrdEqual OpFUnordEqual OpFOrdNotEqual OpFUnordNotEqual OpFOrdLessThan OpFUnordLessThan "
     "OpFOrdGreaterThan OpFUnordGreaterThan OpFOrdLessThanEqual OpFUnordLessThanEqual "
     "OpFOrdGreaterThanEqual OpFUnordGreaterThanEqual"},
    {"%r = @ %uint %d", "OpConvertFToU OpConvertFToS"},
    {"%r = @ %double %zero", "OpConvertSToF OpConvertUToF"},
    {"%r = @ %float %d", "OpFConvert"},
    {"%r = @ %uvec2 %d", "OpBitcast"},
    {"%r = @ %dvec3 %v %d", "OpVectorTimesScalar"},
    {"%r = @ %dmat3 %m %d", "OpMatrixTimesScalar"},
    {"%r = @ %dvec3 %v %m", "OpVectorTimesMatrix"},
    {"%r = @ %dvec3 %m %v", "OpMatrixTimesVector"},
    {"%r = @ %dmat3 %m %m", "OpMatrixTimesMatrix"},
    {"%r = @ %dmat3 %v %v", "OpOuterProduct"},
    {"%r = @ %double %v %v", "OpDot"},
    {"%r = @ %dmat3 %m", "OpTranspose"},
    {"%r = @ %double %v %zero", "OpVectorExtractDynamic"},
    {"%r = @ %dvec3 %v %d %zero", "OpVectorInsertDynamic"},
    {"%r = @ %dvec3 %v %v 5 0xFFFFFFFF 0", "OpVectorShuffle"},
    {"%r = @ %dmat3 %v %v %v", "OpCompositeConstruct"},
    {"%r = @ %dvec3 %d", "OpCompositeConstructReplicateEXT"},
    {"%r = @ %double %m 1 2", "OpCompositeExtract"},
    {"%r = @ %dmat3 %d %m 1 2", "OpCompositeInsert"},
    {"%s = OpUndef %pair\n%r = @ %other_pair %s", "OpCopyLogical"},
    {"%r = @ %dmat3 %flag %m %m", "OpSelect"},
    {"OpBranch %next\n%next = OpLabel\n%r = @ %dvec3 %v %entry", "OpPhi"},
    {"%r = @ %local_ptr Function %v", "OpVariable"},
    {"%r = @ %double_ptr %vector %zero", "OpAccessChain OpInBoundsAccessChain"},
    {"%r = @ %dvec3 %vector", "OpLoad"},
    {"@ %vector %v", "OpStore"},
    {"@ %vector %vector", "OpCopyMemory"},
    {"%r = @ %double %scalar %group %zero", "OpAtomicLoad"},
    {"@ %scalar %group %zero %d", "OpAtomicStore"},
    {"%r = @ %double %scalar %group %zero %d",
     "OpAtomicExchange OpAtomicFAddEXT OpAtomicFMinEXT OpAtomicFMaxEXT"},
    {"%r = @ %bool %group %v", "OpGroupNonUniformAllEqual"},
    {"%r = @ %dvec3 %group %v", "OpGroupNonUniformBroadcastFirst"},
    {"%r = @ %dvec3 %group %v %zero",
     "OpGroupNonUniformBroadcast OpGroupNonUniformShuffle OpGroupNonUniformShuffleXor "
     "OpGroupNonUniformShuffleUp OpGroupNonUniformShuffleDown OpGroupNonUniformQuadBroadcast "
     "OpGroupNonUniformQuadSwap OpGroupNonUniformRotateKHR OpGroupBroadcast"},
    {"%r = @ %dvec3 %group InclusiveScan %v",
     "OpGroupNonUniformFAdd OpGroupNonUniformFMul OpGroupNonUniformFMin OpGroupNonUniformFMax "
     "OpGroupFAdd OpGroupFMin OpGroupFMax OpGroupFAddNonUniformAMD OpGroupFMinNonUniformAMD "
     "OpGroupFMaxNonUniformAMD"},
    {"%r = @ %dvec3 %v", "OpSubgroupFirstInvocationKHR"},
    {"%r = @ %dvec3 %v %zero",
     "OpSubgroupReadInvocationKHR OpSubgroupShuffleINTEL OpSubgroupShuffleXorINTEL"},
    {"%r = @ %dvec3 %v %v %zero", "OpSubgroupShuffleDownINTEL OpSubgroupShuffleUpINTEL"},

    {"%r = OpExtInst %dvec3 %glsl @ %v",
     "Round RoundEven Trunc FAbs FSign Floor Ceil Fract Sqrt InverseSqrt Normalize Radians Degrees "
     "Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Exp Log Exp2 Log2"},
    {"%r = OpExtInst %dvec3 %glsl @ %v %v", "Atan2 Pow FMin FMax NMin NMax Step Cross Reflect"},
    {"%r = OpExtInst %dvec3 %glsl @ %v %v %v", "FClamp NClamp FMix SmoothStep Fma FaceForward"},
    {"%r = OpExtInst %dvec3 %glsl @ %v %v %f", "Refract"},
    {"%r = OpExtInst %float %glsl @ %f %f %d", "Refract"},
    {"%r = OpExtInst %double %glsl @ %v", "Length"},
    {"%r = OpExtInst %double %glsl @ %v %v", "Distance"},
    {"%r = OpExtInst %double %glsl @ %m", "Determinant"},
    {"%r = OpExtInst %dmat3 %glsl @ %m", "MatrixInverse"},
    {"%r = OpExtInst %dvec3 %glsl @ %v %vector", "Modf"},
    {"%r = OpExtInst %pair %glsl @ %d", "ModfStruct"},
    {"%r = OpExtInst %double %glsl @ %d %integer", "Frexp"},
    {"%r = OpExtInst %with_exponent %glsl @ %d", "FrexpStruct"},
    {"%r = OpExtInst %double %glsl @ %d %zero", "Ldexp"},
    {"%r = OpExtInst %double %glsl @ %words", "PackDouble2x32"},
    {"%r = OpExtInst %uvec2 %glsl @ %d", "UnpackDouble2x32"},
    {"%r = OpExtInst %dvec3 %minmax @ %v %v %v", "FMin3AMD FMax3AMD FMid3AMD"},
    {"%r = OpExtInst %dvec3 %ballot @ %v %words",
     "SwizzleInvocationsAMD SwizzleInvocationsMaskedAMD"},
    {"%r = OpExtInst %dvec3 %ballot @ %v %v %zero", "WriteInvocationAMD"},
};

const Sample kRefused[] = {
    {"%r = @ %double %d",
     "OpDPdx OpDPdy OpFwidth OpDPdxFine OpDPdyFine OpFwidthFine OpDPdxCoarse OpDPdyCoarse "
     "OpFwidthCoarse OpQuantizeToF16"},
    {"%r = @ %uvec4 %d", "OpGroupNonUniformPartitionNV"},
    {"%r = @ %double %group Reduce %d", "OpGroupFMulKHR"},
    {"%r = OpExtInst %double %glsl @ %scalar", "InterpolateAtCentroid"},
    {"%r = OpExtInst %double %glsl @ %scalar %zero", "InterpolateAtSample InterpolateAtOffset"},
};

// Declarations and pointer arithmetic, which the other tests of this suite run.
constexpr char kTestedElsewhere[] =
    "OpExtInst OpFunction OpFunctionParameter OpFunctionCall OpReturnValue OpPtrAccessChain "
    "OpArrayLength";

// Only in the newest grammar. The first four are in tests/newer or only pass a value on; the others
// take no doubles, or are refused by name where they do.
constexpr char kNewer[] =
    "OpFmaKHR OpBufferPointerEXT OpPoisonKHR OpFreezeKHR OpBitcastExtractEXT OpAbortKHR "
    "OpUntypedImageTexelPointerEXT";

// By the text of the specifications.
constexpr char kTakeNoDoubles[] = R"(
  OpNop OpExtension OpExtInstImport OpExtInstWithForwardRefsKHR OpFunctionEnd OpAssumeTrueKHR
  OpExpectKHR OpImageTexelPointer OpPtrEqual OpPtrNotEqual OpPtrDiff OpRawAccessChainNV OpUConvert
  OpSConvert OpConvertPtrToU OpConvertUToPtr OpSNegate OpIAdd OpISub OpIMul OpUDiv OpSDiv OpUMod
  OpSRem OpSMod OpIAddCarry OpISubBorrow OpUMulExtended OpSMulExtended OpSDot OpUDot OpSUDot
  OpSDotAccSat OpUDotAccSat OpSUDotAccSat OpAny OpAll OpLogicalEqual OpLogicalNotEqual OpLogicalOr
  OpLogicalAnd OpLogicalNot OpIEqual OpINotEqual OpUGreaterThan OpSGreaterThan OpUGreaterThanEqual
  OpSGreaterThanEqual OpULessThan OpSLessThan OpULessThanEqual OpSLessThanEqual
  OpAtomicCompareExchange OpAtomicIIncrement OpAtomicIDecrement OpAtomicIAdd OpAtomicISub
  OpAtomicSMin OpAtomicUMin OpAtomicSMax OpAtomicUMax OpAtomicAnd OpAtomicOr OpAtomicXor OpLoopMerge
  OpSelectionMerge OpLabel OpBranch OpBranchConditional OpSwitch OpKill OpReturn OpUnreachable
  OpTerminateInvocation OpDemoteToHelperInvocation OpGroupAll OpGroupAny OpGroupIAdd OpGroupUMin
  OpGroupSMin OpGroupUMax OpGroupSMax OpSubgroupBallotKHR OpSubgroupAllKHR OpSubgroupAnyKHR
  OpGroupIAddNonUniformAMD OpGroupUMinNonUniformAMD OpGroupSMinNonUniformAMD
  OpGroupUMaxNonUniformAMD OpGroupSMaxNonUniformAMD OpGroupIMulKHR OpGroupBitwiseAndKHR
  OpGroupBitwiseOrKHR OpGroupBitwiseXorKHR OpGroupLogicalAndKHR OpGroupLogicalOrKHR
  OpGroupLogicalXorKHR OpGroupNonUniformElect OpGroupNonUniformAll OpGroupNonUniformAny
  OpGroupNonUniformBallot OpGroupNonUniformInverseBallot OpGroupNonUniformBallotBitExtract
  OpGroupNonUniformBallotBitCount OpGroupNonUniformBallotFindLSB OpGroupNonUniformBallotFindMSB
  OpGroupNonUniformIAdd OpGroupNonUniformIMul OpGroupNonUniformSMin OpGroupNonUniformUMin
  OpGroupNonUniformSMax OpGroupNonUniformUMax OpGroupNonUniformBitwiseAnd OpGroupNonUniformBitwiseOr
  OpGroupNonUniformBitwiseXor OpGroupNonUniformLogicalAnd OpGroupNonUniformLogicalOr
  OpGroupNonUniformLogicalXor OpGroupNonUniformQuadAllKHR OpGroupNonUniformQuadAnyKHR
  SAbs SSign UMin SMin UMax SMax UClamp SClamp IMix PackSnorm4x8 PackUnorm4x8 PackSnorm2x16
  PackUnorm2x16 PackHalf2x16 UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16 UnpackSnorm4x8
  UnpackUnorm4x8 FindILsb FindSMsb FindUMsb UMin3AMD SMin3AMD UMax3AMD SMax3AMD UMid3AMD SMid3AMD
  MbcntAMD)";

// Classes of the grammar that compute nothing on doubles. "Reserved" holds ray tracing, mesh
// shading and the like, which take 32-bit floats.
constexpr char kClassesWithoutDoubles[] =
    "Debug Annotation Mode-Setting Type-Declaration Constant-Creation Image Bit Primitive Barrier "
    "Pipe Device-Side_Enqueue Reserved @exclude Tensor Graph";

std::set<std::string> Words(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

Spirv ModuleWith(std::string form, const std::string& name) {
  std::string text;
  for (const std::string& capability : Words(R"(
      Shader Float64 Int64Atomics AtomicFloat64AddEXT AtomicFloat64MinMaxEXT ArithmeticFenceEXT
      ReplicatedCompositesEXT Groups GroupNonUniformVote GroupNonUniformBallot GroupNonUniformQuad
      GroupNonUniformShuffle GroupNonUniformShuffleRelative GroupNonUniformArithmetic
      GroupNonUniformRotateKHR GroupNonUniformPartitionedNV GroupUniformArithmeticKHR
      SubgroupBallotKHR SubgroupVoteKHR SubgroupShuffleINTEL DerivativeControl
      InterpolationFunction)")) {
    text += "OpCapability " + capability + "\n";
  }
  for (const std::string& extension : Words(R"(
      EXT_shader_atomic_float_add EXT_shader_atomic_float_min_max EXT_arithmetic_fence
      EXT_replicated_composites KHR_subgroup_rotate NV_shader_subgroup_partitioned
      KHR_uniform_group_instructions KHR_shader_ballot KHR_subgroup_vote INTEL_subgroups
      AMD_shader_ballot AMD_shader_trinary_minmax)")) {
    text += "OpExtension \"SPV_" + extension + "\"\n";
  }
  return Assemble(text + R"(
    %glsl = OpExtInstImport "GLSL.std.450"
    %minmax = OpExtInstImport "SPV_AMD_shader_trinary_minmax"
    %ballot = OpExtInstImport "SPV_AMD_shader_ballot"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %scalar %vector %integer
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %uvec2 = OpTypeVector %uint 2
    %uvec4 = OpTypeVector %uint 4
    %float = OpTypeFloat 32
    %double = OpTypeFloat 64
    %dvec3 = OpTypeVector %double 3
    %dmat3 = OpTypeMatrix %dvec3 3
    %pair = OpTypeStruct %double %double
    %other_pair = OpTypeStruct %double %double
    %with_exponent = OpTypeStruct %double %uint
    %double_ptr = OpTypePointer Workgroup %double
    %vector_ptr = OpTypePointer Workgroup %dvec3
    %uint_ptr = OpTypePointer Workgroup %uint
    %local_ptr = OpTypePointer Function %dvec3
    %zero = OpConstant %uint 0
    %group = OpConstant %uint 3
    %words = OpConstantComposite %uvec2 %zero %group
    %flag = OpUndef %bool
    %f = OpUndef %float
    %d = OpSpecConstant %double 1
    %v = OpSpecConstantComposite %dvec3 %d %d %d
    %m = OpUndef %dmat3
    %scalar = OpVariable %double_ptr Workgroup
    %vector = OpVariable %vector_ptr Workgroup
    %integer = OpVariable %uint_ptr Workgroup
    %main = OpFunction %void None %fn
    %entry = OpLabel
  )" + form.replace(form.find('@'), 1, name) +
                      "\nOpReturn\nOpFunctionEnd",
                  "spv1.5");
}

// The instructions of OpenCL, and those on types that are refused where they hold doubles.
bool IsOutOfReach(const json& instruction) {
  const auto capabilities = instruction.value("capabilities", std::vector<std::string>());
  return !capabilities.empty() && std::ranges::all_of(capabilities, [](const std::string& name) {
    return name == "Kernel" || name == "Addresses" || name.ends_with("INTEL") ||
           name.starts_with("Cooperative") || name == "UntypedPointersKHR";
  });
}

TEST(Grammar, EveryInstructionIsAccountedFor) {
  std::set<std::string> listed = Words(std::string(kTakeNoDoubles) + " " + kTestedElsewhere);
  for (const Sample& sample : kEmulated) listed.merge(Words(sample.names));
  for (const Sample& sample : kRefused) listed.merge(Words(sample.names));
  const std::set<std::string> classes = Words(kClassesWithoutDoubles);
  for (const std::string set :
       {"spirv.core", "extinst.glsl.std.450", "extinst.spv-amd-shader-ballot",
        "extinst.spv-amd-shader-trinary-minmax"}) {
    const json grammar = json::parse(ReadFile(GRAMMAR_DIR "/" + set + ".grammar.json"));
    for (const json& instruction : grammar["instructions"]) {
      const std::string name = instruction["opname"];
      size_t mentions = listed.erase(name) + Words(kNewer).count(name);
      for (const std::string& alias : instruction.value("aliases", std::vector<std::string>())) {
        mentions += listed.erase(alias);
      }
      EXPECT_TRUE(mentions == 1 || classes.contains(instruction.value("class", "")) ||
                  IsOutOfReach(instruction))
          << name << " is new: give it a rule, or list it here";
    }
  }
  EXPECT_THAT(listed, testing::IsEmpty()) << "not in the grammar";
}

// fix() validates its output, in which no double can remain without the capability.
TEST(Grammar, InstructionsOnDoublesEmulateToValidModules) {
  for (const Sample& sample : kEmulated) {
    for (const std::string& name : Words(sample.names)) {
      EXPECT_EQ(RefusalOf(ModuleWith(sample.form, name)), "") << name;
    }
  }
}

TEST(Grammar, TheOthersAreRefusedByName) {
  Options options;
  options.emulate_f64 = true;
  options.skip_validation = true;
  for (const Sample& sample : kRefused) {
    for (const std::string& name : Words(sample.names)) {
      // A vendor's instruction loses that suffix when it is promoted.
      const std::string stem = name.substr(0, name.ends_with("NV") ? name.size() - 2 : name.size());
      EXPECT_THAT(fix(ModuleWith(sample.form, name), options).error, HasSubstr(stem));
    }
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
