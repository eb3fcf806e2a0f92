// `spirv-fix-f64 run [FLAGS] -- COMMAND`
#pragma once

#include <span>
#include <string>

namespace spirv_fix_f64 {

// Becomes the command, with the layer switched on in its environment. `arguments` are the words
// after "run". Returns an exit status only after --help or a failure to start.
int RunUnderLayer(std::span<const std::string> arguments);

}  // namespace spirv_fix_f64
