// IEEE binary64 on 32-bit integers: every operation of SoftDouble. Each may stand anywhere, since
// those that branch run as shared functions.
#pragma once

#include "numerics/softfloat/arithmetic.h"
#include "numerics/softfloat/compare.h"
#include "numerics/softfloat/convert.h"
#include "numerics/softfloat/divide.h"
#include "numerics/softfloat/integral.h"
#include "numerics/softfloat/remainder.h"
#include "numerics/softfloat/soft_double.h"
