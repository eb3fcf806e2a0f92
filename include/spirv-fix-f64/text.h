// Modules as files hold them and as people read them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spirv_fix_f64 {

// A text file as UTF-8 with Unix line ends, also if it has a byte order mark or, as from Windows
// PowerShell's `>`, is UTF-16.
std::string PlainText(std::string_view bytes);

// The words of a binary module, in the byte order that it has, or of assembly text. Text without a
// "; Version:" comment takes the version of `target_env`, or else the newest. Throws
// std::runtime_error, with what the bytes are instead.
std::vector<uint32_t> DecodeModule(std::string_view bytes, const std::string& target_env = {});

// Throws std::runtime_error.
std::string Disassemble(std::span<const uint32_t> module);

// Escapes control characters and whatever is not UTF-8, so that a terminal shows them.
std::string Printable(std::string_view text);

}  // namespace spirv_fix_f64
