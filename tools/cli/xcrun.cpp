#include "tools/cli/xcrun.h"

#include <cstdio>
#include <stdexcept>

#ifndef _WIN32
#include <sys/wait.h>
#endif

namespace spirv_fix_f64 {

void CheckWithXcrun([[maybe_unused]] const std::string& source,
                    [[maybe_unused]] const MslOptions& options) {
#ifndef _WIN32
  // fix() takes only versions that it knows, so the shell sees no text of the user's.
  const std::string version(options.version.empty() ? kDefaultMslVersion : options.version);
  // From 3.0 on, one language serves both platforms.
  const char* platform = version >= "3" ? "" : options.ios ? "ios-" : "macos-";
  const std::string command = std::string("xcrun --sdk ") + (options.ios ? "iphoneos" : "macosx") +
                              " metal -x metal -std=" + platform + "metal" + version +
                              " -c - -o /dev/null >&2";
  std::FILE* pipe = popen(command.c_str(), "w");  // NOLINT(bugprone-command-processor)
  if (pipe == nullptr) throw std::runtime_error("cannot start xcrun");
  std::fwrite(source.data(), 1, source.size(), pipe);
  const int status = pclose(pipe);
  if (status == 0) return;
  constexpr int kCommandNotFound = 127;
  if (WEXITSTATUS(status) != kCommandNotFound) {
    throw std::runtime_error("xcrun metal failed; to see the source, leave out --msl-check");
  }
#endif
  throw std::runtime_error("--msl-check needs xcrun, which comes with Xcode on macOS");
}

}  // namespace spirv_fix_f64
