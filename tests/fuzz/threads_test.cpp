#include <gmock/gmock.h>

#include <latch>
#include <thread>

#include "spirv-fix-f64/c_api.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

// Everything that one call gives back.
using Outcome = std::pair<Spirv, std::string>;

Outcome Call(const Spirv& module, uint32_t flags, const char* optimizer_flag) {
  const char* const optimizer_flags[] = {optimizer_flag, nullptr};
  spirv_fix_f64_options options = {};
  options.flags = flags;
  options.optimizer_flags = optimizer_flags;
  const spirv_fix_f64_result* result = spirv_fix_f64_fix(module.data(), module.size(), &options);
  Outcome outcome = {{result->words, result->words + result->word_count}, ""};
  for (const char* text : {result->error, result->msl})
    outcome.second += text == nullptr ? "" : text;
  spirv_fix_f64_free(result);
  return outcome;
}

TEST(CApi, GivesManyThreadsWhatItGivesOne) {
  const Spirv module = LoadShader(SourcePath("test_shaders/naga/functions.spv"));
  const auto call_every_way = [&] {
    return std::vector{Call(module, 0, nullptr), Call(module, SPIRV_FIX_F64_OUTLINE, "-O"),
                       Call(module, SPIRV_FIX_F64_EMULATE | SPIRV_FIX_F64_MSL, nullptr),
                       Call({module.begin(), module.end() - 1}, 0, nullptr)};
  };

  // SPIRV-Cross keeps its keywords in function-local statics. It is not instrumented, so
  // ThreadSanitizer cannot see their guards; a module without doubles sets them up now.
  Call(CompileGlsl("#version 450\nvoid main() {}"), SPIRV_FIX_F64_MSL, nullptr);

  // The threads start together, so that they meet in whatever our passes set up on first use.
  constexpr int kThreads = 6;
  std::vector<std::vector<Outcome>> outcomes(kThreads);
  std::latch start(kThreads);
  std::vector<std::thread> threads;
  threads.reserve(kThreads);
  for (auto& outcome : outcomes) {
    threads.emplace_back([&] {
      start.arrive_and_wait();
      outcome = call_every_way();
    });
  }
  for (std::thread& thread : threads) thread.join();

  const std::vector<Outcome> alone = call_every_way();
  EXPECT_EQ(alone[0].second + alone[1].second, "");
  EXPECT_THAT(alone[2].second, testing::HasSubstr("kernel void"));
  EXPECT_THAT(alone[3].second, testing::HasSubstr("truncated"));
  for (const auto& outcome : outcomes) EXPECT_TRUE(outcome == alone);
}

}  // namespace
}  // namespace spirv_fix_f64::test
