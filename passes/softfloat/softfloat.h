// IEEE binary64 on 32-bit integers: every operation of SoftDouble. Each may stand anywhere, since
// those that branch run as shared functions.
#pragma once

#include "passes/softfloat/arithmetic.h"
#include "passes/softfloat/compare.h"
#include "passes/softfloat/convert.h"
#include "passes/softfloat/divide.h"
#include "passes/softfloat/integral.h"
#include "passes/softfloat/soft_double.h"
