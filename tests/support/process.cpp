#include "tests/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>

#include "tests/support/files.h"

namespace spirv_fix_f64::test {

ProcessResult RunProcess(const std::vector<std::string>& command, const ProcessOptions& options) {
  std::vector<std::string> words = {"env"};
  if (!options.directory.empty()) words.push_back("--chdir=" + options.directory.string());
  for (const auto& [name, value] : options.environment) words.push_back((name + '=').append(value));
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> argv(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  const TempFolder folder;
  const std::filesystem::path in = folder / "in", out = folder / "out", err = folder / "err";
  WriteFile(in, options.input);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, in.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &streams, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  int status = 0;
  if (error != 0 || waitpid(child, &status, 0) != child) {
    throw std::runtime_error("cannot run " + command.front());
  }
  return {.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .out = ReadFile(out),
          .err = ReadFile(err)};
}

std::string RunOrThrow(const std::vector<std::string>& command, const ProcessOptions& options) {
  ProcessResult result = RunProcess(command, options);
  if (result.exit_code != 0) {
    throw std::runtime_error(command.front() + " exited with " + std::to_string(result.exit_code) +
                             ":\n" + result.out + result.err);
  }
  return std::move(result.out);
}

}  // namespace spirv_fix_f64::test
