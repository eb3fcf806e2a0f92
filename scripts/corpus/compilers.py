"""glslang and Slang as libraries. As programs they would spend most of their time starting."""

import ctypes
import functools
import importlib.util
import zlib
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path

# In the order of glslang_stage_t.
STAGES = (
    *("vert", "tesc", "tese", "geom", "frag", "comp"),
    *("rgen", "rint", "rahit", "rchit", "rmiss", "rcall", "task", "mesh"),
)
# The minor versions of Vulkan and of SPIR-V.
TARGETS = ((0, 0), (1, 3), (3, 6))


class GlslangInput(ctypes.Structure):
    """glslang_input_t."""

    _fields_ = (
        ("language", c_int),
        ("stage", c_int),
        ("client", c_int),
        ("client_version", c_int),
        ("target_language", c_int),
        ("target_language_version", c_int),
        ("code", c_char_p),
        ("default_version", c_int),
        ("default_profile", c_int),
        ("force_default_version_and_profile", c_int),
        ("forward_compatible", c_int),
        ("messages", c_int),
        ("resource", c_void_p),
        ("callbacks_and_context", c_void_p * 4),
    )


@functools.cache
def load_glslang(prefix: Path) -> tuple[ctypes.CDLL, int]:
    library = ctypes.CDLL(str(prefix / "lib/libglslang.so"))
    library.glslang_shader_create.restype = c_void_p
    library.glslang_program_create.restype = c_void_p
    library.glslang_program_SPIRV_get_ptr.restype = c_void_p
    library.glslang_initialize_process()
    limits = ctypes.CDLL(str(prefix / "lib/libglslang-default-resource-limits.so"))
    limits.glslang_default_resource.restype = c_void_p
    return library, limits.glslang_default_resource()


def compile_for(prefix: Path, source: Path, vulkan: int, spirv: int) -> bytes | None:
    library, limits = load_glslang(prefix)
    is_hlsl = source.name.startswith("hlsl.") or ".hlsl." in source.name
    spirv_and_vulkan_rules, read_hlsl, map_bindings_and_locations = 0x18, 0x40, 3
    options = GlslangInput(
        language=2 if is_hlsl else 1,
        stage=STAGES.index(source.suffix[1:]),
        client=1,
        client_version=1 << 22 | vulkan << 12,
        target_language=1,
        target_language_version=1 << 16 | spirv << 8,
        code=source.read_bytes(),
        default_version=100,
        default_profile=1,
        messages=spirv_and_vulkan_rules | (read_hlsl if is_hlsl else 0),
        resource=limits,
    )
    shader = c_void_p(library.glslang_shader_create(byref(options)))
    program = c_void_p(library.glslang_program_create())
    try:
        library.glslang_shader_set_options(shader, map_bindings_and_locations)
        if is_hlsl:
            name = b"PixelShaderFunction"
            library.glslang_shader_set_entry_point(
                shader, name if name in options.code else b"main"
            )
        if not library.glslang_shader_preprocess(shader, byref(options)):
            return None
        if not library.glslang_shader_parse(shader, byref(options)):
            return None
        library.glslang_program_add_shader(program, shader)
        if not library.glslang_program_link(program, options.messages):
            return None
        library.glslang_program_map_io(program)
        library.glslang_program_SPIRV_generate(program, options.stage)
        size = 4 * library.glslang_program_SPIRV_get_size(program)
        return ctypes.string_at(library.glslang_program_SPIRV_get_ptr(program), size)
    finally:
        library.glslang_program_delete(program)
        library.glslang_shader_delete(shader)


def compile_with_glslang(prefix: Path, source: Path) -> bytes | None:
    """The name picks the version of SPIR-V to try first, so that the corpus has several."""
    first = zlib.crc32(source.name.encode()) % len(TARGETS)
    for vulkan, spirv in TARGETS[first:]:
        if module := compile_for(prefix, source, vulkan, spirv):
            return module
    return None


@functools.cache
def load_slang() -> tuple[ctypes.CDLL, c_void_p]:
    package = importlib.util.find_spec("slangpy")
    if package is None or package.origin is None:
        raise SystemExit("the corpus needs Slang: pip install slangpy")
    library = ctypes.CDLL(str(next(Path(package.origin).parent.glob("libslang-compiler.so*"))))
    library.spCreateSession.restype = c_void_p
    library.spCreateCompileRequest.restype = c_void_p
    library.spGetDiagnosticOutput.restype = c_char_p
    return library, c_void_p(library.spCreateSession(None))


def blob_bytes(blob: c_void_p) -> bytes:
    """The methods of an ISlangBlob are IUnknown's three, then its pointer and its size."""
    methods = ctypes.cast(blob, POINTER(POINTER(c_void_p)))[0]
    pointer, size = (CFUNCTYPE(c_size_t, c_void_p)(methods[i])(blob) for i in (3, 4))
    return ctypes.string_at(pointer, size)


def compile_with_slang(source: Path, entry: str, stage: str, flags: str) -> bytes:
    library, session = load_slang()
    words = [
        "-lang",
        "slang",
        str(source),
        "-target",
        "spirv",
        "-entry",
        entry,
        "-stage",
        stage,
    ]
    arguments = [word.encode() for word in words + flags.split()]
    request = c_void_p(library.spCreateCompileRequest(session))
    try:
        argv = (c_char_p * len(arguments))(*arguments)
        if (
            library.spProcessCommandLineArguments(request, argv, len(arguments)) < 0
            or library.spCompile(request) < 0
        ):
            raise SystemExit(library.spGetDiagnosticOutput(request).decode())
        blob = c_void_p()
        library.spGetTargetCodeBlob(request, 0, byref(blob))
        return blob_bytes(blob)
    finally:
        library.spDestroyCompileRequest(request)
