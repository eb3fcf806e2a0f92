// Generated Metal source includes this header. The stand-in has its vectors in <metal_stdlib>.
#pragma once
