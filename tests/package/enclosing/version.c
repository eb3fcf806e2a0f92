#include <spirv-fix-f64/c_api.h>
#include <stdio.h>

int main(void) { return puts(spirv_fix_f64_version()) < 0; }
