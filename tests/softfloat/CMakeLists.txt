spirv_fix_f64_add_test(softfloat SOURCES operations_test.cpp LIBRARIES PkgConfig::MPFR)
