#include "spirv-fix-f64/c_api.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "spirv-fix-f64/fix.h"
#include "spirv-fix-f64/layer.h"
#include "spirv-fix-f64/optimizer.h"
#include "spirv-fix-f64/option_table.h"

#ifdef __linux__
#include <dlfcn.h>
#endif

namespace spirv_fix_f64 {
namespace {

// The kinds of findings have the same numbers in both interfaces.
static_assert(SPIRV_FIX_F64_FINDING_UNSUPPORTED == static_cast<int>(Finding::Kind::kUnsupported) &&
              SPIRV_FIX_F64_FINDING_FLOAT_CONSTANT ==
                  static_cast<int>(Finding::Kind::kFloatConstant) &&
              SPIRV_FIX_F64_FINDING_SLOW == static_cast<int>(Finding::Kind::kSlow));

constexpr spirv_fix_f64_result Failure(const char* cause) {
  spirv_fix_f64_result result = {};
  result.error = cause;
  return result;
}

// Needs no memory of its own.
constexpr spirv_fix_f64_result kOutOfMemory = Failure("out of memory");

std::string Text(const char* text) { return text == nullptr ? "" : text; }

const char* OrNull(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

// The result's findings are those that were fixed, so these would go unseen.
std::string NotesOnWhatIsLeft(const FixResult& result) {
  const auto has = [&](Finding::Kind kind) {
    return std::ranges::count(result.left, kind, &Finding::kind) != 0;
  };
  std::string notes;
  if (has(Finding::Kind::kNarrowed)) {
    notes += "a call on a double is computed in float; a check lists where\n";
  }
  if (has(Finding::Kind::kFloatConstant)) {
    notes += "a constant with only a float's digits is used with a double; a check lists where\n";
  }
  return notes;
}

class OwningResult : public spirv_fix_f64_result {
 public:
  explicit OwningResult(FixResult result, std::vector<layer::Variable> environment = {})
      : spirv_fix_f64_result(), owned_(std::move(result)), environment_(std::move(environment)) {
    for (const std::string& note : owned_.notes) joined_notes_ += note + "\n";
    joined_notes_ += NotesOnWhatIsLeft(owned_);
    for (const Finding& found : owned_.fixed) {
      findings_.push_back({static_cast<uint32_t>(found.kind), found.result_id,
                           found.instruction.c_str(), found.legal_with.c_str(),
                           found.function.c_str(), found.file.c_str(), found.line, found.column});
    }
    for (const spirv_fix_f64_finding& finding : findings_) finding_pointers_.push_back(&finding);
    for (const auto& [id, high_id] : owned_.split_constants) splits_.push_back({id, high_id});
    for (const auto& [name, value] : environment_) {
      variables_.push_back({name.c_str(), value.c_str()});
    }

    error = OrNull(owned_.error);
    words = owned_.words.empty() ? nullptr : owned_.words.data();
    word_count = owned_.words.size();
    msl = OrNull(owned_.msl);
    notes = OrNull(joined_notes_);
    fixed_count = words == nullptr ? 0 : owned_.fixed.size();
    changed = owned_.changed ? 1 : 0;
    findings = finding_pointers_.data();
    finding_count = finding_pointers_.size();
    split_constants = splits_.data();
    split_constant_count = splits_.size();
    unvalidated = OrNull(owned_.unvalidated);
    variables = variables_.data();
    variable_count = variables_.size();
  }

 private:
  FixResult owned_;
  std::vector<layer::Variable> environment_;
  std::vector<spirv_fix_f64_variable> variables_;
  std::string joined_notes_;
  std::vector<spirv_fix_f64_finding> findings_;
  std::vector<const spirv_fix_f64_finding*> finding_pointers_;
  std::vector<spirv_fix_f64_split_constant> splits_;
};

// Nothing if a flag is unknown.
std::optional<Options> Translate(const spirv_fix_f64_options& given) {
  Options options;
  options.target_env = Text(given.target_env);
  uint32_t flags = given.flags & ~uint32_t{SPIRV_FIX_F64_MSL};
  if ((given.flags & (SPIRV_FIX_F64_MSL | SPIRV_FIX_F64_MSL_IOS)) != 0) {
    options.msl = {.version = Text(given.msl_version), .entry = Text(given.msl_entry)};
  }
  for (const OptionRow& row : OptionTable()) {
    if ((flags & row.c_flag) != 0) row.set(options, "");
    flags &= ~row.c_flag;
  }
  for (auto* flag = given.optimizer_flags; flag != nullptr && *flag != nullptr; ++flag) {
    // Emulation has a place among the passes.
    if (std::string_view(*flag) == kEmulateFlag || !SetOption(options, *flag)) {
      options.optimizer_flags.emplace_back(*flag);
    }
  }
  return flags == 0 ? std::optional(options) : std::nullopt;
}

FixResult Check(std::span<const uint32_t> module, const Options& options) {
  CheckResult checked = check(module, options);
  FixResult result;
  result.error = std::move(checked.error);
  result.fixed = std::move(checked.findings);
  result.notes = std::move(checked.notes);
  result.unvalidated = std::move(checked.unvalidated);
  return result;
}

const spirv_fix_f64_result* Run(FixResult (*work)(std::span<const uint32_t>, const Options&),
                                const uint32_t* words, size_t word_count,
                                const spirv_fix_f64_options* given) noexcept {
  try {
    const std::optional<Options> options =
        Translate(given == nullptr ? spirv_fix_f64_options{} : *given);
    FixResult result;
    if (words == nullptr && word_count != 0) {
      result.error = "words is NULL";
    } else if (!options) {
      result.error = "options.flags has a bit that version " SPIRV_FIX_F64_VERSION " does not know";
    } else {
      result = work({words, word_count}, *options);
    }
    return new OwningResult(std::move(result));
  } catch (...) {
    // fix() reports every other failure in its result.
    return &kOutOfMemory;
  }
}

bool IsVulkanLoaded() {
#ifdef __linux__
  if (void* loader = dlopen("libvulkan.so.1", RTLD_LAZY | RTLD_NOLOAD)) {
    dlclose(loader);
    return true;
  }
#endif
  return false;
}

OwningResult* LayerEnvironment(const char* manifest, const char* const* flags) {
  std::vector<std::string> words;
  for (auto* flag = flags; flag != nullptr && *flag != nullptr; ++flag) words.emplace_back(*flag);
  FixResult result;
  std::vector<layer::Variable> environment;
  try {
    environment = layer::Environment(Text(manifest), words);
  } catch (const std::runtime_error& error) {
    result.error = error.what();
  }
  const auto is_set = [](const layer::Variable& variable) {
    return Text(std::getenv(variable.name.c_str())) == variable.value;
  };
  if (!std::ranges::all_of(environment, is_set) && IsVulkanLoaded()) {
    result.notes.emplace_back(
        "Vulkan is already loaded, and an instance that exists stays as it is; enable the layer "
        "before anything uses the GPU");
  }
  return new OwningResult(std::move(result), std::move(environment));
}

}  // namespace
}  // namespace spirv_fix_f64

const spirv_fix_f64_result* spirv_fix_f64_fix(const uint32_t* words, size_t word_count,
                                              const spirv_fix_f64_options* options) {
  return spirv_fix_f64::Run(spirv_fix_f64::fix, words, word_count, options);
}

const spirv_fix_f64_result* spirv_fix_f64_check(const uint32_t* words, size_t word_count,
                                                const spirv_fix_f64_options* options) {
  return spirv_fix_f64::Run(spirv_fix_f64::Check, words, word_count, options);
}

const spirv_fix_f64_result* spirv_fix_f64_layer_environment(const char* manifest,
                                                            const char* const* flags) {
  try {
    return spirv_fix_f64::LayerEnvironment(manifest, flags);
  } catch (...) {
    return &spirv_fix_f64::kOutOfMemory;
  }
}

void spirv_fix_f64_free(const spirv_fix_f64_result* result) {
  if (result != &spirv_fix_f64::kOutOfMemory) {
    delete static_cast<const spirv_fix_f64::OwningResult*>(result);
  }
}

const char* spirv_fix_f64_version() { return SPIRV_FIX_F64_VERSION; }
