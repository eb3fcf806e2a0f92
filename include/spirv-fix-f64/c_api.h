/* The C interface of libspirv-fix-f64. Any number of threads may call it at once. It throws
 * nothing, and keeps no state but what Vulkan answered to "--device=auto". */
#ifndef SPIRV_FIX_F64_C_API_H_
#define SPIRV_FIX_F64_C_API_H_

#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define SPIRV_FIX_F64_API __attribute__((visibility("default")))
#elif defined(spirv_fix_f64_c_EXPORTS)
#define SPIRV_FIX_F64_API __declspec(dllexport)
#else
#define SPIRV_FIX_F64_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Each means what the command line's option of that name does. */
enum spirv_fix_f64_flag {
  SPIRV_FIX_F64_OUTLINE = 1,
  SPIRV_FIX_F64_WIDEN = 2,
  SPIRV_FIX_F64_EMULATE = 4,
  SPIRV_FIX_F64_SKIP_VALIDATION = 8,
  SPIRV_FIX_F64_MSL = 16,
  SPIRV_FIX_F64_MSL_IOS = 32,
  SPIRV_FIX_F64_NO_WIDEN = 64,
  SPIRV_FIX_F64_ONLY_ILLEGAL = 128,
  SPIRV_FIX_F64_ALLOW_INT64 = 256,
  SPIRV_FIX_F64_EMULATE_I64 = 512,
  SPIRV_FIX_F64_ALLOW_INT64_ATOMICS = 1024
};

/* Zero or NULL gives a member its default. This struct never grows: a new option is a new flag, or
 * a new text among optimizer_flags. */
typedef struct spirv_fix_f64_options {
  /* Any of spirv_fix_f64_flag, joined with |. */
  uint32_t flags;
  /* "vulkan1.3", say. */
  const char* target_env;
  /* spirv-opt's flags, such as "-O", and any of our own options as the command line spells them,
   * such as "--device=nvidia". The list ends with NULL. */
  const char* const* optimizer_flags;
  /* "2.3", say. */
  const char* msl_version;
  const char* msl_entry;
} spirv_fix_f64_options;

enum spirv_fix_f64_finding_kind {
  /* Illegal, and replaced: a math instruction on doubles, or a bit instruction on 64 bits. */
  SPIRV_FIX_F64_FINDING_MATH = 0,
  SPIRV_FIX_F64_FINDING_BITS = 1,
  /* Legal: a call on floats between conversions from and to double. Widening replaces it. */
  SPIRV_FIX_F64_FINDING_NARROWED = 2,
  /* Illegal, and refused: a derivative of doubles, say. */
  SPIRV_FIX_F64_FINDING_UNSUPPORTED = 3,
  /* Legal, but some drivers compute it wrongly, or may reassociate a function's arithmetic. */
  SPIRV_FIX_F64_FINDING_UNRELIABLE = 4,
  SPIRV_FIX_F64_FINDING_REARRANGEABLE = 5,
  /* Legal: a compiler's formula for a function, which loses digits. */
  SPIRV_FIX_F64_FINDING_EXPANDED = 6,
  /* Legal, and left alone: a double meets pi, e or the like, rounded to a float. */
  SPIRV_FIX_F64_FINDING_FLOAT_CONSTANT = 7,
  SPIRV_FIX_F64_FINDING_SLOW = 8
};

/* An instruction that is wrong, or imprecise, on 64 bits. Later versions may add kinds, and
 * members at the end. No text is NULL. */
typedef struct spirv_fix_f64_finding {
  /* A spirv_fix_f64_finding_kind. */
  uint32_t kind;
  uint32_t result_id;
  /* As the specification spells it: "Exp", "OpBitCount". */
  const char* instruction;
  /* The Vulkan feature under which it is legal, such as "maintenance9", or empty. */
  const char* legal_with;
  /* These come from the module's debug information, and are empty or 0 without it. */
  const char* function;
  const char* file;
  uint32_t line;
  uint32_t column;
} spirv_fix_f64_finding;

/* A specialization constant of 64 bits, which emulation made two 32-bit constants of. */
typedef struct spirv_fix_f64_split_constant {
  /* Its SpecId, which now holds the low word. */
  uint32_t id;
  uint32_t high_id;
} spirv_fix_f64_split_constant;

typedef struct spirv_fix_f64_variable {
  const char* name;
  const char* value;
} spirv_fix_f64_variable;

/* Texts are UTF-8. All that a result points to lives until it is freed. Later versions may add
 * members at the end. */
typedef struct spirv_fix_f64_result {
  /* NULL on success. Otherwise the cause, and the other members are zero. */
  const char* error;
  const uint32_t* words;
  size_t word_count;
  /* NULL without SPIRV_FIX_F64_MSL. */
  const char* msl;
  /* What the host program must do differently, one note a line; NULL if nothing. */
  const char* notes;
  /* The number of instructions that were replaced. */
  size_t fixed_count;
  /* 0 if `words` equal the input. */
  int changed;
  /* From spirv_fix_f64_fix, what it replaced; from spirv_fix_f64_check, all that it found. */
  const spirv_fix_f64_finding* const* findings;
  size_t finding_count;
  /* Those of `words`. */
  const spirv_fix_f64_split_constant* split_constants;
  size_t split_constant_count;
  /* The note that the module is newer than this build's validator, or NULL. */
  const char* unvalidated;
  /* From spirv_fix_f64_layer_environment. */
  const spirv_fix_f64_variable* variables;
  size_t variable_count;
} spirv_fix_f64_result;

/* `options` may be NULL. Never returns NULL; free the result, also after an error. */
SPIRV_FIX_F64_API const spirv_fix_f64_result* spirv_fix_f64_fix(
    const uint32_t* words, size_t word_count, const spirv_fix_f64_options* options);

/* The same, but it only lists the findings, and gives no words. */
SPIRV_FIX_F64_API const spirv_fix_f64_result* spirv_fix_f64_check(
    const uint32_t* words, size_t word_count, const spirv_fix_f64_options* options);

/* The environment variables that turn the Vulkan layer on, as `spirv-fix-f64 run` sets them. The
 * caller sets them before Vulkan starts; `notes` warns if it may have. `manifest` is the full path
 * of VkLayer_spirv_fix_f64.json. `flags` are those of `run`, such as "--device=nvidia", in a list
 * that ends with NULL, or NULL. */
SPIRV_FIX_F64_API const spirv_fix_f64_result* spirv_fix_f64_layer_environment(
    const char* manifest, const char* const* flags);

/* Accepts NULL. */
SPIRV_FIX_F64_API void spirv_fix_f64_free(const spirv_fix_f64_result* result);

/* "MAJOR.MINOR.PATCH" */
SPIRV_FIX_F64_API const char* spirv_fix_f64_version(void);

#ifdef __cplusplus
}
#endif

#endif /* SPIRV_FIX_F64_C_API_H_ */
