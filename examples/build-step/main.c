/* Writes the embedded module to a file. A real program would pass it to vkCreateShaderModule. */
#include <stdio.h>

#include "shaders/decay.comp.spv.h"

int main(int argc, char** argv) {
  FILE* file = argc == 2 ? fopen(argv[1], "wb") : NULL;
  if (file == NULL) return 1;
  const size_t written = fwrite(shaders_decay_comp_spv, sizeof(shaders_decay_comp_spv), 1, file);
  return fclose(file) != 0 || written != 1;
}
