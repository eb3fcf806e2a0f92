"""Takes one module through every mode of the tool, and says what came of it."""

import re
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from retype import Module

# The oldest Vulkan for each minor version of SPIR-V.
VULKAN_VERSIONS = ("1.0", "1.1", "1.1", "1.1", "1.1spv1.4", "1.2", "1.3")
LAYOUT_RULES = ((), ("--scalar-block-layout",))
SECONDS_PER_RUN = 120
REFUSAL_FOR_WEBGPU = rb"cannot emulate|clspv|WebGPU cannot|module for WebGPU"

Run = subprocess.CompletedProcess[bytes]


def run(program: Path, module: bytes, *arguments: str) -> Run:
    command = [str(program), "-", *arguments]
    return subprocess.run(
        command, input=module, capture_output=True, check=False, timeout=SECONDS_PER_RUN
    )


def complaint(result: Run) -> str:
    lines = result.stderr.decode(errors="replace").splitlines()
    return lines[0].split("<stdin>: ")[-1] if lines else f"status {result.returncode}"


@dataclass
class Report:
    counts: Counter[str] = field(default_factory=Counter)
    refusals: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)


@dataclass
class Examination:
    tool: Path
    validator: Path
    newer_validator: Path
    report: Report
    name: str
    module: bytes

    def expect(self, holds: bool, fault: str) -> bool:
        if not holds:
            self.report.faults.append(f"{self.name}: {fault}")
        return holds

    def run_tool(self, *arguments: str, module: bytes | None = None) -> Run:
        result = run(self.tool, module or self.module, "--quiet", *arguments)
        self.expect(result.returncode in (0, 1, 2), f"{arguments} crashed: {complaint(result)}")
        return result

    def is_valid(self) -> bool:
        return run(self.validator, self.module, "--skip-block-layout").returncode == 0

    def strictest_rules(self, module: bytes) -> tuple[str, ...] | None:
        """The flags under which the newer validator takes `module` as Vulkan code, if any."""
        for layout in LAYOUT_RULES:
            rules = ("--target-env", f"vulkan{VULKAN_VERSIONS[module[5]]}", *layout)
            if run(self.newer_validator, module, *rules).returncode == 0:
                return rules
        return None

    def expect_valid(self, mode: str, result: Run, rules: tuple[str, ...] | None) -> None:
        """The tool validates its own output. This holds it to Vulkan's rules too."""
        if self.expect(result.returncode == 0, f"{mode}: {complaint(result)}") and rules:
            verdict = run(self.newer_validator, result.stdout, *rules)
            self.expect(verdict.returncode == 0, f"{mode}: {complaint(verdict)}")

    def refuse(self, mode: str, result: Run) -> None:
        reason = re.sub(r" ?%\d+( \(.*?\))?", "", complaint(result))
        self.report.refusals[f"{mode}: {reason}"] += 1

    def examine(self, must_accept: bool, origin: bytes | None = None) -> None:
        """`origin` is the module that this one was retyped from."""
        counts = self.report.counts
        counts["modules"] += 1
        check = self.run_tool("--check")
        if not must_accept and check.returncode == 2:
            self.run_tool("-o", "-")
            return
        counts["valid"] += 1
        fixed = self.run_tool("-o", "-")
        if re.search(rb"OpDPd|OpFwidth|InterpolateAt", fixed.stderr) and fixed.returncode == 2:
            counts["refused"] += 1
            return self.refuse("default", fixed)
        if not self.expect(fixed.returncode == 0, f"default: {complaint(fixed)}"):
            return

        has_doubles = Module.parse(self.module).has_float64()
        rules = self.strictest_rules(origin or fixed.stdout) if has_doubles else None
        if check.returncode == 0:
            legal = self.run_tool("--only-illegal", "-o", "-")
            self.expect(legal.stdout == self.module, "--only-illegal changed a legal module")
        if fixed.stdout == self.module:
            counts["unchanged"] += 1
            self.expect(check.returncode == 0, "unchanged, with an illegal instruction")
        else:
            counts["fixed"] += 1
            listed = run(self.tool, self.module, "--check").stdout
            self.expect(bool(listed), "changed, though --check lists nothing")
            self.expect_valid("default", fixed, rules)
            again = self.run_tool("-o", "-", module=fixed.stdout)
            self.expect(again.stdout == fixed.stdout, "a second run changes it")
        other = self.run_tool("--outline", "--widen", "-o", "-")
        if has_doubles or check.returncode == 1:
            self.expect_valid("--outline --widen", other, rules)
        else:
            self.expect(other.stdout == self.module, "--outline --widen changed it")
        self.examine_emulation(has_doubles, rules)
        self.examine_webgpu()

    def examine_webgpu(self) -> None:
        result = self.run_tool("--device", "webgpu", "-o", "-")
        if result.returncode == 2 and re.search(REFUSAL_FOR_WEBGPU, result.stderr):
            return
        self.report.counts["to WebGPU"] += 1
        self.expect_valid("--device webgpu", result, None)
        if result.returncode == 0:
            self.expect(not Module.parse(result.stdout).has_float64(), "Float64 in WebGPU's")

    def examine_emulation(self, has_doubles: bool, rules: tuple[str, ...] | None) -> None:
        counts = self.report.counts
        counts["with doubles"] += has_doubles
        emulated = self.run_tool("--emulate-f64", "-o", "-")
        if emulated.returncode == 2 and re.search(rb"cannot emulate|clspv", emulated.stderr):
            counts["refused"] += 1
            return self.refuse("--emulate-f64", emulated)
        metal = self.run_tool("--msl", "-", "--msl-version", "3.1")
        if not has_doubles:
            self.expect(emulated.stdout == self.module, "--emulate-f64 changed it")
            return

        counts["emulated"] += 1
        self.expect_valid("--emulate-f64", emulated, rules)
        if emulated.returncode == 0:
            self.expect(not Module.parse(emulated.stdout).has_float64(), "Float64 remains")
        if metal.returncode == 0:
            counts["to Metal"] += 1
            code = re.sub(rb"//.*", b"", metal.stdout)
            self.expect(not re.search(rb"\bdouble(\d(x\d)?)?\b", code), "double in Metal")
        else:
            self.refuse("--msl", metal)
        optimized = self.run_tool("-O", "-o", "-")
        if optimized.returncode != 0:
            self.refuse("-O", optimized)
        else:
            both = self.run_tool("-O", "--emulate-f64", "-o", "-")
            self.expect_valid("-O --emulate-f64", both, None)
