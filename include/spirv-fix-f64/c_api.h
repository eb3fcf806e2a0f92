/* The C interface of libspirv-fix-f64. Any number of threads may call it at once. It throws nothing
 * and keeps no state. */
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
  SPIRV_FIX_F64_MSL_IOS = 32
};

/* Zero or NULL gives a member its default. */
typedef struct spirv_fix_f64_options {
  /* Any of spirv_fix_f64_flag, joined with |. */
  uint32_t flags;
  /* "vulkan1.3", say. */
  const char* target_env;
  /* spirv-opt's flags, such as "-O"; the list ends with NULL. */
  const char* const* optimizer_flags;
  /* "2.3", say. */
  const char* msl_version;
  const char* msl_entry;
} spirv_fix_f64_options;

/* Texts are UTF-8. All that a result points to lives until it is freed. */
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
} spirv_fix_f64_result;

/* `options` may be NULL. Never returns NULL; free the result, also after an error. */
SPIRV_FIX_F64_API const spirv_fix_f64_result* spirv_fix_f64_fix(
    const uint32_t* words, size_t word_count, const spirv_fix_f64_options* options);

/* Accepts NULL. */
SPIRV_FIX_F64_API void spirv_fix_f64_free(const spirv_fix_f64_result* result);

/* "MAJOR.MINOR.PATCH" */
SPIRV_FIX_F64_API const char* spirv_fix_f64_version(void);

#ifdef __cplusplus
}
#endif

#endif /* SPIRV_FIX_F64_C_API_H_ */
