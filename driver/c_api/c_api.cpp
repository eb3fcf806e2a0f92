#include "spirv-fix-f64/c_api.h"

#include <memory>
#include <string>

#include "spirv-fix-f64/fix.h"

namespace spirv_fix_f64 {
namespace {

constexpr uint32_t kAllFlags = SPIRV_FIX_F64_MSL_IOS * 2 - 1;

constexpr spirv_fix_f64_result Failure(const char* cause) {
  spirv_fix_f64_result result = {};
  result.error = cause;
  return result;
}

// Needs no memory of its own.
constexpr spirv_fix_f64_result kOutOfMemory = Failure("out of memory");

struct OwningResult : spirv_fix_f64_result {
  FixResult owned;
  std::string joined_notes;
};

std::string Text(const char* text) { return text == nullptr ? "" : text; }

const char* OrNull(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

Options Translate(const spirv_fix_f64_options& given) {
  const auto has = [&](uint32_t flag) { return (given.flags & flag) != 0; };
  Options options;
  options.outline = has(SPIRV_FIX_F64_OUTLINE);
  options.widen = has(SPIRV_FIX_F64_WIDEN);
  options.emulate_f64 = has(SPIRV_FIX_F64_EMULATE);
  options.skip_validation = has(SPIRV_FIX_F64_SKIP_VALIDATION);
  options.target_env = Text(given.target_env);
  for (auto* flag = given.optimizer_flags; flag != nullptr && *flag != nullptr; ++flag) {
    options.optimizer_flags.emplace_back(*flag);
  }
  if (has(SPIRV_FIX_F64_MSL | SPIRV_FIX_F64_MSL_IOS)) {
    MslOptions& msl = options.msl.emplace();
    msl.version = Text(given.msl_version);
    msl.ios = has(SPIRV_FIX_F64_MSL_IOS);
    msl.entry = Text(given.msl_entry);
  }
  return options;
}

const spirv_fix_f64_result* Fix(const uint32_t* words, size_t word_count,
                                const spirv_fix_f64_options& options) {
  auto result = std::make_unique<OwningResult>();
  FixResult& owned = result->owned;
  if (words == nullptr && word_count != 0) {
    owned.error = "words is NULL";
  } else if ((options.flags & ~kAllFlags) != 0) {
    owned.error = "options.flags has a bit that version " SPIRV_FIX_F64_VERSION " does not know";
  } else {
    owned = fix({words, word_count}, Translate(options));
  }
  for (const std::string& note : owned.notes) result->joined_notes += note + "\n";

  result->error = OrNull(owned.error);
  result->words = owned.ok() ? owned.words.data() : nullptr;
  result->word_count = owned.words.size();
  result->msl = OrNull(owned.msl);
  result->notes = OrNull(result->joined_notes);
  result->fixed_count = owned.fixed.size();
  result->changed = owned.changed ? 1 : 0;
  return result.release();
}

}  // namespace
}  // namespace spirv_fix_f64

const spirv_fix_f64_result* spirv_fix_f64_fix(const uint32_t* words, size_t word_count,
                                              const spirv_fix_f64_options* options) {
  try {
    return spirv_fix_f64::Fix(words, word_count,
                              options == nullptr ? spirv_fix_f64_options{} : *options);
  } catch (...) {
    // fix() reports every other failure in its result.
    return &spirv_fix_f64::kOutOfMemory;
  }
}

void spirv_fix_f64_free(const spirv_fix_f64_result* result) {
  if (result != &spirv_fix_f64::kOutOfMemory) {
    delete static_cast<const spirv_fix_f64::OwningResult*>(result);
  }
}

const char* spirv_fix_f64_version() { return SPIRV_FIX_F64_VERSION; }
