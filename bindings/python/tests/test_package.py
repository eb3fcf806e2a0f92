"""The installed package against the command that it carries."""

import os
import re
import signal
import subprocess
import sys
import typing
from array import array
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata, resources
from pathlib import Path
from unittest import mock

import pytest
import spirv_fix_f64
from spirv_fix_f64 import Error, Kind, check, enable, fix

ROOT = Path(__file__).parents[3]
COMMAND = Path(sys.executable).with_name("spirv-fix-f64")
WATT = (ROOT / "test_shaders/cubecl/watt.spv").read_bytes()


def command(*arguments, module=b""):
    return subprocess.run(
        [COMMAND, *arguments], input=module, stdout=subprocess.PIPE, check=True
    ).stdout


def flags_in_help(*arguments):
    text = command(*arguments, "--help").decode()
    return {flag.replace("-", "_") for flag in re.findall(r"^  --(\S+)", text, re.MULTILINE)}


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)


def test_has_each_option_of_the_command():
    flags = flags_in_help() - {"version", "check", "msl_check", "lower_f64_math"}
    assert set(typing.get_type_hints(spirv_fix_f64.Options)) == flags | {"optimizer_flags"}
    assert set(typing.get_type_hints(spirv_fix_f64.LayerOptions)) == flags_in_help("run")


def test_the_library_takes_each_option():
    values = {"device": "amd", "target_env": "vulkan1.4", "msl_version": "3.0", "entry": "main"}
    module = command("-", "-o", "-", module=(ROOT / "bindings/constant.spvasm").read_bytes())
    for name in typing.get_type_hints(spirv_fix_f64.Options).keys() - {"optimizer_flags"}:
        assert check(module, **{name: values.get(name, True)}).findings == (), name


def test_has_each_kind_of_the_header():
    header = (ROOT / "include/spirv-fix-f64/c_api.h").read_text()
    kinds = re.findall(r"SPIRV_FIX_F64_FINDING_(\w+) = (\d+)", header)
    assert [(kind.name, str(kind.value)) for kind in Kind] == kinds


def test_versions_agree():
    assert spirv_fix_f64.__version__ == metadata.version("spirv-fix-f64")
    assert f'\nversion = "{spirv_fix_f64.__version__}"' in (ROOT / "Cargo.toml").read_text()


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"outline": False, "device": None}, ""),
        ({"outline": True}, "--outline"),
        ({"emulate_f64": True}, "--emulate-f64"),
        ({"device": "nvidia", "allow_int64": True}, "--device nvidia --allow-int64"),
        ({"optimizer_flags": ("--emulate-f64", "--compact-ids")}, "--emulate-f64 --compact-ids"),
    ],
)
def test_writes_what_the_command_writes(options, flags):
    fixed = fix(WATT, **options)
    assert fixed.changed
    assert fixed.spirv == command("-", "-o", "-", *flags.split(), module=WATT)


def test_writes_metal():
    expected = command("-", "--msl", "-", "--msl-version", "3.0", module=WATT).decode()
    assert fix(WATT, msl=True, msl_version="3.0").msl == expected
    assert fix(WATT).msl is None


def test_lists_findings_until_they_are_fixed():
    module = (ROOT / "test_shaders/cubecl/exp.spv").read_bytes()
    [illegal] = [finding for finding in check(module).findings if finding.is_illegal]
    assert (illegal.kind, illegal.instruction) == (Kind.MATH, "Exp")
    fixed = fix(module)
    assert illegal in fixed.findings
    assert check(fixed.spirv).findings == ()
    assert not fix(fixed.spirv).changed


def test_gives_split_constants_and_notes():
    module = command("-", "-o", "-", module=(ROOT / "bindings/constant.spvasm").read_bytes())
    fixed = fix(module, emulate_f64=True)
    assert fixed.split_constants == {4: 32772}
    assert "specialization" in fixed.notes[0]


def test_takes_any_buffer_on_any_thread():
    with ThreadPoolExecutor() as pool:
        results = pool.map(fix, [bytearray(WATT), memoryview(WATT), array("I", WATT)])
    assert list(results) == [fix(WATT)] * 3


@pytest.mark.parametrize(
    ("module", "options", "kind", "cause"),
    [
        (b"", {}, Error, "empty"),
        (b"#version 450", {}, Error, "not SPIR-V"),
        (WATT[:-1], {}, Error, "whole number of words"),
        (WATT, {"device": "abacus"}, Error, "abacus"),
        (WATT, {"device": "amd\0"}, Error, "NUL"),
        (WATT, {"optimizer_flags": ["--abacus"]}, Error, "abacus"),
        ("in.spv", {}, TypeError, "bytes-like"),
        (WATT, {"emulate": True}, TypeError, "unknown option 'emulate'"),
        (WATT, {"widen": "no"}, TypeError, "True or False"),
        (WATT, {"device": True}, TypeError, "must be a string"),
        (WATT, {"optimizer_flags": "-O"}, TypeError, "list of strings"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_says_why_it_fails(module, options, kind, cause):
    for function in fix, check:
        with pytest.raises(kind, match=cause):
            function(module, **options)


def test_enable_sets_what_run_sets():
    with mock.patch("os.environ", {}) as environment:
        enable(device="amd", emulate_f64=True, no_int64=True, verbose=True)
    flags = ["--device=amd", "--emulate-f64", "--no-int64", "--verbose"]
    lines = command("run", *flags, "--", "env").decode().splitlines()
    assert len(environment) == 6
    assert {f"{name}={value}" for name, value in environment.items()} <= set(lines)


def test_enable_sets_nothing_after_an_error():
    before = dict(os.environ)
    with pytest.raises(Error, match="abacus"):
        enable(verbose=True, device="abacus")
    with pytest.raises(Error, match="excludes"):
        enable(allow_int64=True, no_int64=True)
    assert os.environ == before


def test_enable_warns_only_if_it_comes_late():
    start = "import os, wgpu, spirv_fix_f64; enable = spirv_fix_f64.enable;"
    open_gpu = "wgpu.gpu.request_adapter_sync();"
    assert "Vulkan is already loaded" in python(f"{start} {open_gpu} enable()").stderr
    again = python(f"{start} enable(); {open_gpu} enable(); print(os.getenv('VK_INSTANCE_LAYERS'))")
    assert "Vulkan is already loaded" not in again.stderr
    assert again.stdout == "VK_LAYER_spirv_fix_f64\n"


def test_the_command_passes_on_statuses_and_signals():
    assert subprocess.run([COMMAND, "--check", "-q", "-"], input=WATT, check=False).returncode == 1
    killed = subprocess.run([COMMAND, "run", "--", "sh", "-c", "kill -PIPE $$"], check=False)
    assert killed.returncode == -signal.SIGPIPE


@pytest.mark.parametrize("name", ["math.glsl", "math.slang"])
def test_carries_the_headers_for_shaders(name):
    carried = resources.files("spirv_fix_f64") / "native/include/spirv-fix-f64" / name
    assert carried.read_bytes() == (ROOT / "include/spirv-fix-f64" / name).read_bytes()
