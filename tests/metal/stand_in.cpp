#include "tests/metal/stand_in.h"

#include <dlfcn.h>

#include <array>
#include <barrier>
#include <cstring>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <thread>

#include "tests/support/process.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

constexpr size_t kBufferCount = 31;

// What stands between the first `open` and the next `close`.
std::string Between(const std::string& text, const std::string& open, const std::string& close) {
  const size_t found = text.find(open);
  if (found == std::string::npos) throw std::runtime_error("no '" + open + "' in:\n" + text);
  const size_t begin = found + open.size();
  return text.substr(begin, text.find(close, begin) - begin);
}

bool Contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

// `constant uint name [[function_constant(7)]];` with its value from the job. A second one with the
// same index redefines a struct.
std::string DefineFunctionConstant(const std::string& line, const Job& job) {
  std::string qualifier, type, name;
  std::istringstream(line) >> qualifier >> type >> name;
  const std::string index = Between(line, "function_constant(", ")");
  const auto given = job.specialization.find(std::stoul(index));
  const bool is_defined = given != job.specialization.end();
  uint64_t bits = 0;
  if (is_defined) std::memcpy(&bits, given->second.data(), given->second.size());
  std::ostringstream out;
  out << "struct function_constant_" << index << " { static_assert(" << index << " < 65536); }; "
      << "constant ulong " << name << "_bits = " << bits << "u; constant " << type << " " << name
      << " = (constant " << type << "&)" << name << "_bits; constant bool " << name
      << "_is_defined = " << is_defined << ";";
  return out.str();
}

// Rewrites the things that macros cannot turn into C++ for OpenCL.
std::string ToCpp(const std::string& msl, const Job& job) {
  const std::string version = Between(msl, "Metal Shading Language ", " ");
  std::string cpp = std::string("#define __METAL_VERSION__ ") + version[0] + version[2] + "0\n";
  std::istringstream lines(msl);
  for (std::string line; std::getline(lines, line);) {
    if (line == "struct spvUnsafeArray" || line == "struct spvStorageMatrix") {
      for (std::string body; std::getline(lines, body) && body != "};";) continue;
      line += " BODY_OF_" + line.substr(line.find(' ') + 1) + ";";
    } else if (Contains(line, "[[function_constant(")) {
      line = DefineFunctionConstant(line, job);
    } else if (line.starts_with("[[mesh]]") || line.starts_with("[[object]]")) {
      // Only a kernel may have threadgroup variables.
      line.replace(0, line.find(' '), "kernel");
    }
    cpp += line + '\n';
  }
  return cpp;
}

std::vector<std::string> ClangCommand(std::vector<std::string> flags) {
  flags.insert(flags.begin(),
               {CLANG_PATH, "-x", "clcpp", "-cl-no-stdinc", "-fdeclspec", "-nostdinc", "-isystem",
                SourcePath("tests/metal/include"), "-Werror", "-Wno-duplicate-decl-specifier",
                "-Wno-unknown-attributes", "-fno-strict-aliasing",
                // In Metal, 1.0 is a float.
                "-cl-single-precision-constant", "-"});
  return flags;
}

// The entry point, compiled and loaded.
class Function {
 public:
  Function(const std::string& msl, const Job& job, std::vector<std::string> flags) {
    const std::string name = Between(msl, "// Function: ", "\n");
    std::ostringstream arguments;
    // Each parameter is `TYPE NAME [[ATTRIBUTE]], `.
    for (std::string rest = Between(msl, " " + name + "(", "\n"); Contains(rest, "[[");
         rest.erase(0, rest.find("]]") + 3)) {
      const std::string type = rest.substr(0, rest.rfind(' ', rest.find(" [[") - 1));
      arguments << (attributes_.empty() ? "" : ", ") << "stand_in::Argument<" << type
                << ">::At(addresses[" << attributes_.size() << "])";
      attributes_.push_back(Between(rest, "[[", "]]"));
    }
    const std::string call = "::" + name + "(" + arguments.str() + ")";
    const std::string body = job.side == 0 ? call : "*(decltype(" + call + ")*)result = " + call;
    const std::string source =
        ToCpp(msl, job) +
        "extern \"C\" void stand_in_invoke(const size_t* addresses, void* result) { " + body +
        "; }\n";

    // Without the start-up files, -ffast-math cannot make this process flush subnormals.
    flags.insert(flags.end(), {"-shared", "-fPIC", "-nostdlib", "-o", folder_ / "shader.so"});
    RunOrThrow(ClangCommand(flags), {.input = source});
    library_.reset(dlopen((folder_ / "shader.so").c_str(), RTLD_NOW));
    if (!library_) throw std::runtime_error(dlerror());
    invoke_ = reinterpret_cast<decltype(invoke_)>(dlsym(library_.get(), "stand_in_invoke"));
    *static_cast<void (**)()>(dlsym(library_.get(), "stand_in_barrier")) = [] {
      threadgroup_barrier->arrive_and_wait();
    };
  }

  // `arguments` holds an address for each attribute, such as "buffer(0)".
  void Invoke(const std::map<std::string, void*>& arguments, void* result = nullptr) const {
    std::vector<void*> addresses;
    for (const std::string& attribute : attributes_) {
      if (!arguments.contains(attribute)) throw std::runtime_error("nothing for " + attribute);
      addresses.push_back(arguments.at(attribute));
    }
    invoke_(addresses.data(), result);
  }

  static inline thread_local std::barrier<>* threadgroup_barrier = nullptr;

 private:
  TempFolder folder_;
  std::unique_ptr<void, decltype([](void* library) { dlclose(library); })> library_;
  std::vector<std::string> attributes_;
  void (*invoke_)(void* const*, void*) = nullptr;
};

using Addresses = std::map<std::string, void*>;

Addresses BindAsTheCommentSays(const std::string& msl, Job& job, std::vector<uint32_t>& sizes) {
  Addresses addresses;
  std::istringstream lines(msl);
  for (std::string line; std::getline(lines, line) && line.starts_with("//");) {
    const auto buffer = [&] { return "buffer(" + Between(line, "buffer(", ")") + ")"; };
    const auto bound = [&]() -> Bytes& {
      return job.buffers.at(std::stoul(Between(line, "set 0, binding ", " ")));
    };
    if (Contains(line, "spvBufferSizeConstants[")) {
      sizes.at(std::stoul(Between(line, "[", "]"))) = bound().size();
    } else if (Contains(line, "spvBufferSizeConstants")) {
      addresses[buffer()] = sizes.data();
    } else if (line.starts_with("// push constants")) {
      addresses[buffer()] = job.push_constants.data();
    } else if (line.starts_with("// set ")) {
      addresses[buffer()] = bound().data();
    }
  }
  return addresses;
}

void Dispatch(const Function& function, const std::string& msl, const Addresses& buffers,
              uint32_t groups) {
  const uint32_t threads = std::stoul(Between(msl, "// Threads per threadgroup: ", " "));
  for (uint32_t group = 0; group < groups; ++group) {
    const auto run = [&](uint32_t thread) {
      alignas(16) std::array<uint32_t, 4> ids[] = {
          {group * threads + thread}, {thread}, {group}, {groups, 1, 1}};
      Addresses arguments = buffers;
      arguments.insert({{"thread_position_in_grid", &ids[0]},
                        {"thread_position_in_threadgroup", &ids[1]},
                        {"thread_index_in_threadgroup", &ids[1]},
                        {"threadgroup_position_in_grid", &ids[2]},
                        {"threadgroups_per_grid", &ids[3]}});
      function.Invoke(arguments);
    };
    if (!Contains(msl, "threadgroup_barrier(")) {
      for (uint32_t thread = 0; thread < threads; ++thread) run(thread);
      continue;
    }
    std::barrier barrier(threads);
    std::vector<std::jthread> workers;
    workers.reserve(threads);
    for (uint32_t thread = 0; thread < threads; ++thread) {
      workers.emplace_back([&, thread] {
        Function::threadgroup_barrier = &barrier;
        run(thread);
        barrier.arrive_and_drop();
      });
    }
  }
}

Bytes Shade(const Function& function, Addresses arguments, uint32_t side) {
  struct alignas(16) Float4 {
    float x, y, z, w;
  };
  std::vector<Float4> pixels(side * side);
  for (uint32_t y = 0; y < side; ++y) {
    for (uint32_t x = 0; x < side; ++x) {
      Float4 position = {static_cast<float>(x) + 0.5f, static_cast<float>(y) + 0.5f, 0, 1};
      arguments["position"] = &position;
      function.Invoke(arguments, &pixels[y * side + x]);
    }
  }
  return Pack(pixels);
}

}  // namespace

std::vector<Bytes> RunOnStandIn(const std::string& msl, const Job& job,
                                const std::vector<std::string>& flags) {
  const Function function(msl, job, flags);
  Job done = job;
  std::vector<uint32_t> sizes(kBufferCount);
  const Addresses buffers = BindAsTheCommentSays(msl, done, sizes);
  if (job.side == 0) {
    Dispatch(function, msl, buffers, job.groups);
  } else {
    done.buffers.push_back(Shade(function, buffers, job.side));
  }
  return done.buffers;
}

std::vector<Bytes> EvaluatePatchOnStandIn(const std::string& msl, const Job& job,
                                          const Bytes& points) {
  Job done = job;
  std::vector<uint32_t> sizes(kBufferCount);
  Addresses arguments = BindAsTheCommentSays(msl, done, sizes);
  const std::byte* first_point = points.data();
  arguments["stage_in"] = static_cast<void*>(&first_point);
  Function(msl, job, kStrict).Invoke(arguments);
  return done.buffers;
}

std::vector<Bytes> MakeMeshOnStandIn(const std::string& msl, const Job& job, size_t size) {
  std::vector<Bytes> outputs(3, Bytes(size));
  std::array mesh = {outputs[0].data(), outputs[1].data(), outputs[2].data()};
  Job done = job;
  std::vector<uint32_t> sizes(kBufferCount);
  Addresses arguments = BindAsTheCommentSays(msl, done, sizes);
  arguments["output"] = static_cast<void*>(mesh.data());
  // Metal knows this parameter by its type alone.
  const std::string parameter = "spvMesh_t spvMesh";
  std::string marked = msl;
  marked.insert(marked.rfind(parameter) + parameter.size(), " [[output]]");
  Dispatch(Function(marked, job, kStrict), msl, arguments, 1);
  return outputs;
}

std::string StandInErrors(const std::string& msl) {
  const ProcessResult result =
      RunProcess(ClangCommand({"-fsyntax-only"}), {.input = ToCpp(msl, {})});
  return result.exit_code == 0 ? "" : "clang failed:\n" + result.err;
}

}  // namespace spirv_fix_f64::test
