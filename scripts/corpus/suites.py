"""Fetches and compiles the suites, once: a cache folder keeps a folder of modules for each."""

import multiprocessing
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from compilers import STAGES, compile_with_glslang, compile_with_slang

ROOT = Path(__file__).resolve().parents[2]
SLANG_ENTRY_POINT = r'\[shader\("(\w+)"\)\]\n(?:\[.*\n)*\w+ (\w+)\('
SLANG_FLAGS = (
    "-O0",
    "-O2 -matrix-layout-row-major",
    "-g2 -O0 -matrix-layout-column-major",
    "-profile spirv_1_3 -fvk-use-scalar-layout",
    "-fp-mode precise -fvk-use-dx-layout",
)

# A name, and the module unless the source does not compile: many are tests of error messages.
Modules = Iterator[tuple[str, bytes | None]]


def assemble(tools: Path, source: Path) -> bytes | None:
    version = re.search(r"\.spv1(\d)\.", source.name)
    environment = f"spv1.{version[1] if version else 3}"
    command = [
        str(tools / "spirv-as"),
        "--target-env",
        environment,
        str(source),
        "-o",
        "-",
    ]
    return subprocess.run(command, capture_output=True, check=False).stdout or None


def debian_suite(package: str, pattern: str, tools: Path, conda: Path) -> Modules:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        subprocess.run([ROOT / "scripts/download-debian-source.sh", folder, package], check=True)
        tarball = next(folder.glob("*.orig.tar.*"))
        subprocess.run(["tar", "-xf", tarball, "-C", folder, "--strip-components=1"], check=True)
        for source in sorted(folder.glob(pattern)):
            name = "-".join(source.relative_to(folder).parts)
            if ".asm." in source.name:
                yield name, assemble(tools, source)
            elif source.suffix[1:] in STAGES:
                yield name, compile_with_glslang(conda, source)


def slang_suite() -> Modules:
    for stem in ("doubles", "expansions"):
        source = ROOT / f"test_shaders/slang/{stem}.slang"
        for stage, entry in re.findall(SLANG_ENTRY_POINT, source.read_text()):
            for number, flags in enumerate(SLANG_FLAGS):
                name = f"{stem}-{entry}-{number}"
                yield name, compile_with_slang(source, entry, stage, flags)


def fill(folder: Path, modules: Modules) -> None:
    # glslang prints all its built-in functions when a test asks for a version that has none.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    for name, module in modules:
        if module is not None:
            (partial / f"{name}.spv").write_bytes(module)
    partial.rename(folder)


def cached(folder: Path, modules: Modules) -> list[Path]:
    if not folder.exists():
        child = multiprocessing.get_context("fork").Process(target=fill, args=(folder, modules))
        child.start()
        child.join()
        if child.exitcode != 0:
            raise SystemExit(f"cannot build {folder}")
    return sorted(folder.iterdir())


def suites(cache: Path, tools: Path, conda: Path) -> dict[str, list[Path]]:
    return {
        "SPIRV-Cross": cached(
            cache / "spirv-cross",
            debian_suite("spirv-cross", "shaders*/**/*.*", tools, conda),
        ),
        "glslang": cached(cache / "glslang", debian_suite("glslang", "Test/*.*", tools, conda)),
        "Slang": cached(cache / "slang", slang_suite()),
        "CubeCL": sorted(ROOT.glob("test_shaders/cubecl/*.spv")),
        "naga": sorted(ROOT.glob("test_shaders/naga/*.spv")),
    }
