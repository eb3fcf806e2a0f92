#include "driver/validator.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/OpenCL.std.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <unordered_map>

#include "driver/environment.h"
#include "ir/loaded_module.h"
#include "ir/messages.h"
#include "ir/module.h"
#include "passes/recognise/opencl.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::ValidatorOptions;
using enum spv::Op;

using Relaxation = void (ValidatorOptions::*)(bool);

Relaxation FindRelaxation(std::string_view flag) {
  constexpr std::pair<std::string_view, Relaxation> kRelaxations[] = {
      {"--before-hlsl-legalization", &ValidatorOptions::SetBeforeHlslLegalization},
      {"--relax-block-layout", &ValidatorOptions::SetRelaxBlockLayout},
      {"--relax-logical-pointer", &ValidatorOptions::SetRelaxLogicalPointer},
      {"--relax-struct-store", &ValidatorOptions::SetRelaxStructStore},
      {"--scalar-block-layout", &ValidatorOptions::SetScalarBlockLayout},
      {"--skip-block-layout", &ValidatorOptions::SetSkipBlockLayout},
      {"--uniform-buffer-standard-layout", &ValidatorOptions::SetUniformBufferStandardLayout},
      {"--workgroup-scalar-block-layout", &ValidatorOptions::SetWorkgroupScalarBlockLayout},
      {"--allow-localsizeid", &ValidatorOptions::SetAllowLocalSizeId},
  };
  for (const auto& [name, relaxation] : kRelaxations) {
    if (name == flag) return relaxation;
  }
  return nullptr;
}

// An instruction with the same rules as the finding's, but for its width.
void AppendStandIn(std::vector<uint32_t>& module, Finding::Kind kind, spv::Op opcode, Words words) {
  const uint32_t type = words[1];
  const uint32_t id = words[2];
  if (kind == Finding::Kind::kUnsupported) {
    AppendInstruction(module, OpUndef, {type, id});
  } else if (opcode != OpExtInst) {
    module.insert(module.end(), words.begin(), words.end());
  } else if (kind == Finding::Kind::kBits) {
    AppendInstruction(module, OpBitCount, {type, id, words[5]});
  } else {
    // Cooperative vectors have this one too.
    AppendInstruction(module, OpExtInst,
                      {type, id, words[3], GLSLstd450FMin, words[5], words.back()});
  }
}

// The validator has rules for that set, and only our use of lgamma_r breaks them.
void AppendOpenClStandIn(std::vector<uint32_t>& module, Words words) {
  if (words[4] == OpenCLLIB::Lgamma_r) {
    AppendInstruction(module, OpExtInst, {words[1], words[2], words[3], OpenCLLIB::Erf, words[5]});
  } else {
    module.insert(module.end(), words.begin(), words.end());
  }
}

struct HarmlessCopy {
  std::vector<uint32_t> words;
  // By the instruction's position from 1, as the validator counts.
  std::map<size_t, const Finding*> stand_ins;
};

HarmlessCopy MakeHarmless(Words module, std::span<const Finding> findings) {
  std::unordered_map<uint32_t, const Finding*> by_id;
  for (const Finding& finding : findings) {
    if (finding.is_illegal()) by_id[finding.result_id] = &finding;
  }
  HarmlessCopy copy;
  copy.words.reserve(module.size());
  copy.words.assign(module.begin(), module.begin() + kHeaderWords);
  size_t position = 0;
  ForEachInstruction(module, [&](spv::Op opcode, Words words) {
    ++position;
    const bool can_be_site = opcode == OpExtInst || (opcode >= OpDPdx && opcode <= OpFwidthCoarse);
    const auto found = can_be_site ? by_id.find(words[2]) : by_id.end();
    if (found == by_id.end()) {
      copy.words.insert(copy.words.end(), words.begin(), words.end());
    } else if (found->second->instruction.starts_with(kOpenClSet)) {
      AppendOpenClStandIn(copy.words, words);
    } else {
      AppendStandIn(copy.words, found->second->kind, opcode, words);
      copy.stand_ins[position] = found->second;
    }
  });
  return copy;
}

// Debug information changes no result, and newer validators reject what older compilers wrote.
std::vector<uint32_t> WithoutNonSemantic(Words words) {
  LoadedModule loaded(words);
  Module(loaded.context()).RemoveNonSemantic();
  return loaded.Write();
}

}  // namespace

Validator::Validator(const Options& options) : options_(options) {
  if (!options.target_env.empty()) named_environment_ = NamedEnvironment(options.target_env);
}

bool Validator::TakesFlag(const std::string& flag) { return FindRelaxation(flag) != nullptr; }

spv_target_env Validator::Environment(Words module) const {
  return named_environment_ ? *named_environment_ : UniversalEnvironment(module[kVersionWord]);
}

std::string Validator::FindError(Words module, std::span<const Finding> tolerated) const {
  if (is_skipped()) return {};
  ValidatorOptions rules;
  // These depend on device features, which only the user knows.
  rules.SetSkipBlockLayout(!named_environment_);
  // Naming every id costs a pass over the module; the quoted instruction has its names anyway.
  rules.SetFriendlyNames(false);
  for (const std::string& flag : options_.optimizer_flags) {
    if (const Relaxation relax = FindRelaxation(flag)) (rules.*relax)(true);
    if (flag == "--legalize-hlsl") rules.SetBeforeHlslLegalization(true);
  }
  const Words original = module;
  HarmlessCopy copy;
  if (std::ranges::any_of(tolerated, &Finding::is_illegal)) {
    copy = MakeHarmless(module, tolerated);
    module = copy.words;
    rules.SetAllowVulkan32BitBitwise(true);
  }

  Messages messages;
  spvtools::SpirvTools tools(Environment(module));
  tools.SetMessageConsumer(messages.Consumer());
  if (tools.Validate(module.data(), module.size(), rules)) return {};
  if (messages.error.starts_with("NonSemantic.")) {
    const std::vector<uint32_t> stripped = WithoutNonSemantic(original);
    if (stripped.size() < original.size()) return FindError(stripped, tolerated);
  }
  const auto stand_in = copy.stand_ins.find(messages.error_position.index);
  if (stand_in == copy.stand_ins.end()) {
    return messages.error.empty() ? "the validator gives no reason" : messages.error;
  }
  return stand_in->second->instruction + " (%" + std::to_string(stand_in->second->result_id) +
         ") breaks a rule besides its width; with a legal instruction in its place: " +
         messages.error;
}

}  // namespace spirv_fix_f64
