// Replaces
//   hypot(x, y)
// with
//   (hypot_takes_f64() + (x) + ( y))
// and declares hypot_takes_f64 at the end. Compilers show that line in their errors, so the name
// says what is wrong if x is an f32.
#include "driver/wgsl_source.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "driver/wgsl_marks.h"

namespace spirv_fix_f64 {
namespace {

// WGSL has the functions that the catalogue lists before this one.
constexpr MathFunction kFirstMissing = MathFunction::kLog1p;

constexpr std::string_view kLineBreaks[] = {"\n",       "\v",           "\f",          "\r",
                                            "\xC2\x85", "\xE2\x80\xA8", "\xE2\x80\xA9"};
constexpr std::string_view kSpaces[] = {" ", "\t", "\xE2\x80\x8E", "\xE2\x80\x8F", "\xEF\xBB\xBF"};

// The length of the one that `text` starts with, or 0.
size_t LengthOfAny(std::span<const std::string_view> choices, std::string_view text) {
  const auto found =
      std::ranges::find_if(choices, [&](std::string_view each) { return text.starts_with(each); });
  return found == choices.end() ? 0 : found->size();
}

size_t LengthOfSpace(std::string_view text) {
  return LengthOfAny(kLineBreaks, text) + LengthOfAny(kSpaces, text);
}

// Block comments nest.
size_t LengthOfComment(std::string_view text) {
  size_t length = 0;
  if (text.starts_with("//")) {
    while (length < text.size() && LengthOfAny(kLineBreaks, text.substr(length)) == 0) ++length;
  } else if (text.starts_with("/*")) {
    int depth = 0;
    do {
      const std::string_view pair = text.substr(length, 2);
      const int change = pair == "/*" ? 1 : pair == "*/" ? -1 : 0;
      depth += change;
      length += change != 0 ? 2 : 1;
    } while (depth > 0 && length < text.size());
  }
  return length;
}

size_t LengthOfWord(std::string_view text) {
  const auto is_letter = [](unsigned char c) {
    return c >= 0x80 || c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
           (c >= 'A' && c <= 'Z');
  };
  size_t length = 0;
  while (length < text.size() && is_letter(text[length]) &&
         LengthOfSpace(text.substr(length)) == 0) {
    ++length;
  }
  return length;
}

// Words and single signs, as parts of `text`.
std::vector<std::string_view> Tokenize(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    size_t length = LengthOfSpace(text) + LengthOfComment(text);
    if (length == 0) {
      length = std::max<size_t>(LengthOfWord(text), 1);
      tokens.push_back(text.substr(0, length));
    }
    text.remove_prefix(length);
  }
  return tokens;
}

std::string NameOf(MathFunction function) {
  std::string name(RowOf(function).name);
  name[0] = static_cast<char>(name[0] - 'A' + 'a');
  return name;
}

std::string MarkNameOf(MathFunction function) { return NameOf(function) + "_takes_f64"; }

class CallRewriter {
 public:
  explicit CallRewriter(std::string_view source) : source_(source), tokens_(Tokenize(source)) {
    for (size_t at = 1; at < tokens_.size(); ++at) {
      const std::string_view keyword = tokens_[at - 1];
      if (keyword == "fn" || keyword == "struct" || keyword == "alias")
        declared_.insert(tokens_[at]);
    }
    for (const CatalogueRow& row : std::span(kCatalogue).subspan(IndexOf(kFirstMissing))) {
      const std::string name = NameOf(row.function);
      if (!declared_.contains(name)) offered_.emplace(name, row.function);
    }
    for (size_t at = 0; at < tokens_.size(); ++at) Visit(at);
  }

  std::string Write() const {
    std::string text;
    size_t copied = 0;
    for (const auto& [at, replacement] : replacements_) {
      const auto start = static_cast<size_t>(tokens_[at].data() - source_.data());
      text.append(source_.substr(copied, start - copied)).append(replacement);
      copied = start + tokens_[at].size();
    }
    text.append(source_.substr(copied));
    for (const MathFunction function : called_) {
      if (declared_.contains(MarkNameOf(function))) continue;
      text += "\nfn " + MarkNameOf(function) + "() -> f64 { let mark = " +
              std::to_string(static_cast<uint64_t>(WgslMarkOf(function))) +
              ".0lf; return (mark - mark) / (mark - mark); }\n";
    }
    return text;
  }

 private:
  // A parenthesis or bracket that is still open. Places are indices of tokens.
  struct Group {
    size_t start = 0;
    std::vector<size_t> commas;
    // No comparison or shift gives a double, so in our calls a bare < opens a template's list.
    int open_templates = 0;
  };

  void Visit(size_t at) {
    const std::string_view token = tokens_[at];
    if (token == "(" || token == "[") groups_.emplace_back().start = at;
    if (groups_.empty()) return;
    Group& group = groups_.back();
    if (token == "<") ++group.open_templates;
    if (token == ">") --group.open_templates;
    if (token == "," && group.open_templates == 0) group.commas.push_back(at);
    if (token == ")" && group.start != 0 && tokens_[group.start] == "(") RewriteCall(group, at);
    if (token == ")" || token == "]") groups_.pop_back();
  }

  void RewriteCall(Group& arguments, size_t end) {
    const size_t name = arguments.start - 1;
    const auto offered = offered_.find(tokens_[name]);
    if (offered == offered_.end()) return;
    const MathFunction function = offered->second;
    if (!arguments.commas.empty() && arguments.commas.back() == end - 1) {
      replacements_[end - 1] = "";
      arguments.commas.pop_back();
    }
    const uint32_t arity = RowOf(function).arity;
    if (end == arguments.start + 1 || arguments.commas.size() + 1 != arity) {
      // The compiler will say that it knows no such name, and where.
      replacements_[name] =
          NameOf(function) + (arity == 1 ? "_takes_one_argument" : "_takes_two_arguments");
      return;
    }
    replacements_[name] = "(" + MarkNameOf(function) + "() + ";
    for (const size_t comma : arguments.commas) replacements_[comma] = ") + (";
    replacements_[end] = "))";
    called_.insert(function);
  }

  std::string_view source_;
  std::vector<std::string_view> tokens_;
  std::set<std::string_view> declared_;
  std::map<std::string, MathFunction, std::less<>> offered_;
  std::vector<Group> groups_;
  std::map<size_t, std::string> replacements_;
  std::set<MathFunction> called_;
};

}  // namespace

std::string AddWgslMath(std::string_view source) { return CallRewriter(source).Write(); }

}  // namespace spirv_fix_f64
