"""add_wgsl_math(), and its result in wgpu-py."""

import json
import math
import subprocess
import sys
from pathlib import Path

import pytest
from spirv_fix_f64 import add_wgsl_math

KNOWN_VALUES = (Path(__file__).parents[2] / "known_values.wgsl").read_text()

# The layer is chosen once in a process, so each run has its own.
PROGRAM = """
import array, json, sys
import spirv_fix_f64, wgpu
{setup}
adapter = wgpu.gpu.request_adapter_sync()
if "shader-f64" not in adapter.features:
    print("null")
    sys.exit()
device = adapter.request_device_sync(required_features=["shader-f64"])
shader = device.create_shader_module(code=spirv_fix_f64.add_wgsl_math(sys.stdin.read()))
pipeline = device.create_compute_pipeline(layout="auto", compute=dict(module=shader))
data = array.array("d", [1] + [0] * 127)
buffer = device.create_buffer_with_data(data=data, usage="STORAGE|COPY_SRC")
entries = [dict(binding=0, resource=buffer)]
bindings = device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)
encoder = device.create_command_encoder()
compute = encoder.begin_compute_pass()
compute.set_pipeline(pipeline)
compute.set_bind_group(0, bindings)
compute.dispatch_workgroups(1)
compute.end()
device.queue.submit([encoder.finish()])
print(json.dumps(device.queue.read_buffer(buffer).cast("d").tolist()))
"""


def run(wgsl, setup="spirv_fix_f64.enable()"):
    command = [sys.executable, "-c", PROGRAM.format(setup=setup)]
    done = subprocess.run(command, input=wgsl, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout)


def test_gives_the_known_values_under_the_layer():
    data = run(KNOWN_VALUES)
    calls = [line for line in KNOWN_VALUES.splitlines() if line.startswith("    expect(")]
    assert data[1] == len(calls)
    for call, found, expected in zip(calls, data[2::2], data[3::2], strict=False):
        assert abs(found - expected) <= math.ulp(expected), call


def test_finds_that_nan_differs_from_itself_under_the_layer():
    data = run("""
        @group(0) @binding(0) var<storage, read_write> x: array<f64>;
        @compute @workgroup_size(1) fn main() {
            let nan = sqrt(-x[0]);
            x[1] = f64(nan != nan);
            x[2] = f64(nan != x[0]);
            x[3] = f64(x[0] != 1.0lf);
        }""")
    assert data[1:4] == [1, 1, 0]


def test_gives_nan_without_the_layer():
    data = run(KNOWN_VALUES, setup="")
    if data is None:
        pytest.skip("the device has no doubles of its own")
    assert {math.isnan(found) for found in data[2 : 2 + 2 * int(data[1]) : 2]} == {True}


@pytest.mark.parametrize(
    "wgsl",
    [
        "",
        "fn f() { _ = erf(1); } fn erf(a: f32) {}",
        "fn\u2028erf(a: f32) {} fn f() { erf(1); }",
        "alias erf = f32; const a = erf(1); struct hypot { a: f32 } const b = hypot(1);",
        "// erf(x)\n/* /* erf(x) */ erf(x) */ /* erf(x)",
        "let a = my_erf(x) + erf2(x) + äerf(x) + erfä(x) + Erf(x) + erf[0] + erf + exp(x);",
        ") ] erf(x \0",
    ],
)
def test_leaves_what_is_no_call_of_ours(wgsl):
    assert add_wgsl_math(wgsl) == wgsl


def test_keeps_line_numbers_and_changes_nothing_twice():
    once = add_wgsl_math(KNOWN_VALUES)
    last = len(KNOWN_VALUES.splitlines()) - 2
    assert once.splitlines()[last] == KNOWN_VALUES.splitlines()[last] == "    expect(log10, 2);"
    assert add_wgsl_math(once) == once


def test_declares_a_function_once_when_pieces_are_joined():
    joined = add_wgsl_math(add_wgsl_math("fn f() { _ = erf(1); }") + "fn g() { _ = erf(2); }")
    assert (joined.count("fn erf_takes_f64"), joined.count("erf_takes_f64() +")) == (1, 2)


def test_takes_only_text():
    with pytest.raises(TypeError, match="string of WGSL"):
        add_wgsl_math(Path("in.wgsl"))
