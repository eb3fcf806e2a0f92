#include "spirv-fix-f64/text.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <filesystem>
#include <stdexcept>

#include "driver/environment.h"
#include "ir/messages.h"
#include "ir/words.h"
#include "source/spirv_target_env.h"

namespace spirv_fix_f64 {
namespace {

std::string_view SkipAssemblyComments(std::string_view text) {
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
    if (!text.starts_with(';')) return text;
    text.remove_prefix(std::min(text.find('\n'), text.size()));
  }
}

// "Op" and a capital, since Slang source can begin with Optional.
bool IsAssembly(std::string_view text) {
  const std::string_view code = SkipAssemblyComments(text);
  const bool has_opcode =
      code.size() > 2 && code.starts_with("Op") && code[2] >= 'A' && code[2] <= 'Z';
  return (has_opcode || code.starts_with('%')) && text.find('\0') == text.npos;
}

// Empty if the text does not look like a shader. The surest signs come first.
std::string LanguageOf(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  const auto has = [&](std::initializer_list<std::string_view> signs) {
    return std::ranges::any_of(signs, [&](auto sign) { return text.find(sign) != text.npos; });
  };
  if (has({"#version", "#extension"})) return "GLSL";
  if (has({"@compute", "@fragment", "@vertex", "@group", "var<", "-> f32", "-> f64", "-> vec"}))
    return "WGSL";
  if (has({"numthreads", "sv_", "[shader(", "[[vk::", "[differentiable]", "structuredbuffer",
           "byteaddressbuffer", "cbuffer", "double2", "double3", "double4", "float2", "float3",
           "float4"})) {
    return "HLSL or Slang";
  }
  if (has({"layout(", "layout (", "gl_", "vec2", "vec3", "vec4"})) return "GLSL";
  return has({";"}) && has({"double ", "float ", "void ", "fn "}) ? "shader" : "";
}

std::string Describe(const std::string& text) {
  if (SkipAssemblyComments(text).empty()) return "it is empty";
  if (text.starts_with("DXBC")) return "it is DXIL or DXBC; compile with dxc -spirv";
  if (text.find('\0') != text.npos) return "it does not begin with the magic number";
  const std::string language = LanguageOf(text);
  return language.empty() ? "it is text, but not SPIR-V assembly"
                          : "it looks like " + language + " source; compile it first";
}

std::vector<uint32_t> Assemble(const std::string& text, const std::string& target_env) {
  spv_target_env environment{};
  if (!spvReadEnvironmentFromText({text.begin(), text.end()}, &environment)) {
    environment = target_env.empty() ? kNewestEnvironment : NamedEnvironment(target_env);
  }
  Messages messages;
  spvtools::SpirvTools tools(environment);
  tools.SetMessageConsumer(messages.Consumer());
  std::vector<uint32_t> words;
  if (tools.Assemble(text, &words, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS)) return words;
  std::string error =
      "line " + std::to_string(messages.error_position.line + 1) + ": " + messages.error;
  if (messages.error.starts_with("Invalid ")) {
    error += " If that name is newer than this build, assemble the file with a newer spirv-as.";
  }
  throw std::runtime_error(error);
}

// The length of the printable UTF-8 character that `text` begins with, or 0.
size_t PrintableLength(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  const size_t length = std::countl_one(lead);
  if (length < 2 || length > 4 || length > text.size()) return 0;
  uint32_t code = lead & (0x7F >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3F);
  }
  // Below these are overlong forms and the C1 controls.
  constexpr uint32_t kFirstOfLength[] = {0, 0, 0xA0, 0x800, 0x10000};
  const bool reorders_text =
      (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code < kFirstOfLength[length] || code > 0x10FFFF || reorders_text || is_surrogate ? 0
                                                                                           : length;
}

}  // namespace

std::string PlainText(std::string_view bytes) {
  std::string text(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  if (big_endian || bytes.starts_with("\xFF\xFE")) {
    std::u16string units;
    for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
      const auto first = static_cast<uint8_t>(bytes[i]);
      const auto second = static_cast<uint8_t>(bytes[i + 1]);
      units += static_cast<char16_t>(big_endian ? first << 8 | second : second << 8 | first);
    }
    const std::u8string utf8 = std::filesystem::path(units).u8string();
    text.assign(utf8.begin(), utf8.end());
  }
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text.compare(i, 2, "\r\n") != 0) plain += text[i] == '\r' ? '\n' : text[i];
  }
  return plain;
}

std::vector<uint32_t> DecodeModule(std::string_view bytes, const std::string& target_env) {
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
  if (!words.empty() && IsMagicNumber(words[0])) {
    if (bytes.size() % sizeof(uint32_t) == 0) return words;
    throw std::runtime_error("truncated or damaged: its " + std::to_string(bytes.size()) +
                             " bytes are not a whole number of words");
  }
  const std::string text = PlainText(bytes);
  if (IsAssembly(text)) return Assemble(text, target_env);
  throw std::runtime_error("not SPIR-V (" + Describe(text) + ")");
}

std::string Disassemble(std::span<const uint32_t> module) {
  Messages messages;
  spvtools::SpirvTools tools(kNewestEnvironment);
  tools.SetMessageConsumer(messages.Consumer());
  std::string text;
  if (tools.Disassemble(
          ToHostOrder(module), &text,
          SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES)) {
    return text;
  }
  throw std::runtime_error("cannot be disassembled: " + messages.error);
}

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const size_t length = PrintableLength(text);
    if (length == 0) {
      constexpr char kDigits[] = "0123456789abcdef";
      printable += {'\\', 'x', kDigits[text[0] >> 4 & 15], kDigits[text[0] & 15]};
    }
    printable += text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return printable;
}

}  // namespace spirv_fix_f64
