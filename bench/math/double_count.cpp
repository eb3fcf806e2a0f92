#include "bench/math/double_count.h"

#include <iterator>
#include <map>
#include <set>
#include <sstream>

#include "tests/support/pipeline.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::bench {
namespace {

// A line of disassembly. The operands of one with a result start with its type.
struct Line {
  explicit Line(const std::string& text) {
    std::istringstream words(text);
    words >> opcode;
    if (opcode.starts_with('%')) {
      result = opcode;
      words >> opcode >> opcode;
    }
    operands.assign(std::istream_iterator<std::string>(words), {});
  }

  std::string result;
  std::string opcode;
  std::vector<std::string> operands;
};

bool IsFloatWork(const Line& line) {
  if (line.opcode == "OpExtInst") {
    return line.operands[2] != "FAbs" && !line.operands[2].ends_with("Double2x32");
  }
  return (line.opcode.starts_with("OpF") && !line.opcode.starts_with("OpFunction") &&
          line.opcode != "OpFNegate") ||
         line.opcode.starts_with("OpConvert") || line.opcode.starts_with("OpIs");
}

constexpr char kCounterDecorations[] = R"(
  OpDecorate %counter_array ArrayStride 4
  OpDecorate %counter_block Block
  OpMemberDecorate %counter_block 0 Offset 0
  OpDecorate %counters DescriptorSet 0
  OpDecorate %counters Binding 3
)";
constexpr char kCounterDeclarations[] = R"(
  %counter_array = OpTypeRuntimeArray %uint
  %counter_block = OpTypeStruct %counter_array
  %counter_block_pointer = OpTypePointer StorageBuffer %counter_block
  %counter_pointer = OpTypePointer StorageBuffer %uint
  %counters = OpVariable %counter_block_pointer StorageBuffer
  %zero = OpConstant %uint 0
  %one = OpConstant %uint 1
)";

class InstrumentedKernel {
 public:
  explicit InstrumentedKernel(const test::Spirv& kernel) {
    std::istringstream lines(test::Disassemble(kernel));
    for (std::string text; std::getline(lines, text);) Add(text);
  }

  test::Spirv Assemble() const { return test::Assemble(head_.str() + body_.str()); }
  int counters() const { return counters_; }
  int Whole() const { return Whole(entry_point_); }

 private:
  struct Function {
    int doubles = 0;
    std::vector<std::string> callees;
  };

  void Add(const std::string& text) {
    const Line line(text);
    if (line.opcode == "OpEntryPoint") entry_point_ = line.operands[1];
    if (line.opcode == "OpTypeVoid") head_ << kCounterDecorations;
    if (line.opcode == "OpFunction") {
      if (current_ == nullptr) head_ << kCounterDeclarations;
      current_ = &functions_[line.result];
    }
    (current_ == nullptr ? head_ : body_) << text << '\n';

    if (!line.operands.empty() && line.operands[0] == "%double") doubles_.insert(line.result);
    if (line.opcode == "OpFunctionCall") current_->callees.push_back(line.operands[1]);
    if (IsFloatWork(line) &&
        (doubles_.contains(line.result) || doubles_.contains(line.operands.back()))) {
      ++current_->doubles;
      AddCounter();
    }
  }

  void AddCounter() {
    const int n = counters_++;
    head_ << "%index" << n << " = OpConstant %uint " << n << '\n';
    body_ << "%counter" << n << " = OpAccessChain %counter_pointer %counters %zero %index" << n
          << "\n%old" << n << " = OpAtomicIAdd %uint %counter" << n << " %one %zero %one\n";
  }

  int Whole(const std::string& name) const {
    const Function& function = functions_.at(name);
    int total = function.doubles;
    for (const std::string& callee : function.callees) total += Whole(callee);
    return total;
  }

  std::ostringstream head_;
  std::ostringstream body_;
  std::string entry_point_;
  std::set<std::string> doubles_;
  std::map<std::string, Function> functions_;
  Function* current_ = nullptr;
  int counters_ = 0;
};

}  // namespace

DoubleCount CountDoubles(const test::Driver& driver, const test::Spirv& kernel,
                         const std::vector<double>& x, const std::vector<double>& y) {
  const InstrumentedKernel instrumented(kernel);
  const test::Device& device = Open(driver);
  const test::Buffer xs(device, x), ys(device, y), results(device, x);
  const test::Buffer counters(device, std::vector<int>(instrumented.counters()));
  test::ComputePipeline(device, {instrumented.Assemble()}).Run({Bind(xs, ys, results, counters)});

  const auto threads = static_cast<int>(x.size());
  int executed = 0;
  for (const int count : counters.Read<int>()) executed += (count + threads - 1) / threads;
  return {instrumented.Whole(), executed};
}

}  // namespace spirv_fix_f64::bench
