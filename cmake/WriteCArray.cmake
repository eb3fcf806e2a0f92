# cmake -DMODULE=x.spv -DNAME=x_spv -P WriteCArray.cmake writes x.spv.h.

file(READ "${MODULE}" hex HEX)
# The magic number tells the file's byte order.
if(hex MATCHES "^07230203")
  set(word "0x\\1\\2\\3\\4,")
else()
  set(word "0x\\4\\3\\2\\1,")
endif()
string(REGEX REPLACE "(..)(..)(..)(..)" "${word}" words "${hex}")
string(REPEAT "0x........," 8 line)
string(REGEX REPLACE "(${line})" "\\1\n" words "${words}")
file(WRITE "${MODULE}.h" "/* Written by spirv-fix-f64's build step. */
#pragma once
#include <stdint.h>
static const uint32_t ${NAME}[] = {
${words}
};
")
