#include <cstdio>
#include <new>
#include <string>
#include <vector>

#include "spirv-fix-f64/fix.h"
#include "spirv-fix-f64/text.h"
#include "tools/cli/arguments.h"
#include "tools/cli/files.h"
#include "tools/cli/platform.h"
#include "tools/cli/probe.h"
#include "tools/cli/report.h"
#include "tools/cli/run.h"
#include "tools/cli/xcrun.h"

namespace spirv_fix_f64 {
namespace {

constexpr int kFoundSites = 1;
constexpr int kError = 2;

void Say(const std::string& line) {
  std::fprintf(stderr, "%s\n", Printable(line).c_str());
  std::fflush(stderr);
}

// Blames the input for what `action` throws.
template <class Action>
auto Blaming(const std::string& name, const Action& action) {
  try {
    return action();
  } catch (const std::bad_alloc&) {
    throw FileError(name, "out of memory");
  } catch (const std::exception& error) {
    throw FileError(name, error.what());
  }
}

template <class Result>
Result Checked(const std::string& name, Result result) {
  if (!result.ok()) throw FileError(name, result.error);
  // These can ask something of the host program, so --quiet keeps them.
  const std::string prefix = name + ": note: ";
  for (const std::string& note : result.notes) Say(prefix + note);
  return result;
}

int Check(const Arguments& arguments, const std::string& name, std::span<const uint32_t> module) {
  const CheckResult result = Checked(name, check(module, arguments.options));
  std::string list;
  int status = 0;
  for (const Finding& finding : result.findings) {
    list += Printable(name) + ": " + DescribeFinding(finding) + "\n";
    if (finding.is_illegal()) status = kFoundSites;
  }
  if (arguments.quiet) return status;
  const Output output = {"-", list, /*is_text=*/true};
  WriteFiles({&output, 1});
  const bool is_fine = list.empty() && !result.needs_emulation;
  if (status == 0) Say(name + (is_fine ? ": nothing to fix" : ": nothing is illegal"));
  return status;
}

void Fix(const Arguments& arguments, const std::string& name, std::span<const uint32_t> module) {
  const FixResult result = Checked(name, fix(module, arguments.options));
  if (arguments.check_msl) {
    Blaming(name, [&] { CheckWithXcrun(result.msl, *arguments.options.msl); });
  }
  std::vector<Output> outputs;
  if (arguments.write_assembly) {
    outputs.push_back({arguments.output, Blaming(name, [&] { return Disassemble(result.words); }),
                       /*is_text=*/true});
  } else if (!arguments.output.empty()) {
    const std::string bytes(reinterpret_cast<const char*>(result.words.data()),
                            result.words.size() * sizeof(uint32_t));
    outputs.push_back({arguments.output, bytes, /*is_text=*/false});
  }
  if (arguments.options.msl)
    outputs.push_back({arguments.msl_output, result.msl, /*is_text=*/true});
  WriteFiles(outputs);
  // Only the programmer can mend these, so --quiet keeps them.
  for (const Finding& finding : result.left) {
    if (finding.kind == Finding::Kind::kNarrowed || finding.kind == Finding::Kind::kFloatConstant) {
      Say(name + ": " + DescribeFinding(finding));
    }
  }
  if (!arguments.quiet) Say(name + ": " + DescribeFix(result));
}

int Main(int argc, char** argv) {
  const std::vector<std::string> words = CommandLine(argc, argv);
  // Before PrepareStreams, or the command would inherit what that changes.
  if (!words.empty() && words[0] == "run") return RunUnderLayer(std::span(words).subspan(1));
  PrepareStreams();
  if (!words.empty() && words[0] == "probe") return RunProbe({words.begin() + 1, words.end()});
  const std::optional<Arguments> arguments = ParseArguments(words);
  if (!arguments) return 0;
  const std::string name = InputName(arguments->input);
  const std::string bytes = ReadFile(arguments->input);
  const std::vector<uint32_t> module =
      Blaming(name, [&] { return DecodeModule(bytes, arguments->options.target_env); });
  if (arguments->check) return Check(*arguments, name, module);
  Fix(*arguments, name, module);
  return 0;
}

}  // namespace
}  // namespace spirv_fix_f64

int main(int argc, char** argv) {
  try {
    return spirv_fix_f64::Main(argc, argv);
  } catch (const std::exception& error) {
    spirv_fix_f64::Say(std::string("spirv-fix-f64: error: ") + error.what());
    return spirv_fix_f64::kError;
  }
}
