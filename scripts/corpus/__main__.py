"""Runs modules that others wrote through every mode of spirv-fix-f64. See docs/corpus.md."""

import argparse
import functools
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from examine import Examination, Report
from retype import retype_calls, retype_floats, retyped
from suites import ROOT, suites

COLUMNS = (
    "modules",
    "valid",
    "unchanged",
    "fixed",
    "with doubles",
    "emulated",
    "refused",
    "to Metal",
    "to WebGPU",
)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, default=ROOT / "build/bin/spirv-fix-f64")
    conda = os.environ.get("SPIRV_FIX_F64_CONDA")
    parser.add_argument(
        "--conda",
        type=Path,
        default=conda,
        required=conda is None,
        help="an environment with conda-forge's glslang and spirv-tools",
    )
    parser.add_argument("--only", default="", help="a regular expression for the modules' names")
    parser.add_argument("--keep", type=Path, help="a folder for the modules that show a fault")
    return parser.parse_args()


def print_reports(reports: dict[str, Report]) -> None:
    print(
        "| Suite |",
        " | ".join(column[0].upper() + column[1:] for column in COLUMNS),
        "|",
    )
    print("|---|" + "--:|" * len(COLUMNS))
    for name, report in reports.items():
        print(f"| {name} |", " | ".join(f"{report.counts[c]:,}" for c in COLUMNS), "|")
    print("\nRefusals:")
    refusals = sum((report.refusals for report in reports.values()), Counter[str]())
    for reason, count in sorted(refusals.items()):
        print(f"{count:5} {reason}")


def main() -> int:
    arguments = parse_arguments()
    script = ROOT / "scripts/build-spirv-libraries.sh"
    libraries = Path(subprocess.check_output([script], text=True).strip())
    tools = libraries / "prefix/bin"
    examination = functools.partial(
        Examination,
        arguments.tool,
        tools / "spirv-val",
        arguments.conda / "bin/spirv-val",
    )

    def examine(case: Examination, must_accept: bool, origin: bytes | None = None) -> None:
        known = len(case.report.faults)
        case.examine(must_accept, origin)
        for fault in case.report.faults[known:]:
            print("FAULT", fault, file=sys.stderr)
            if arguments.keep:
                arguments.keep.mkdir(parents=True, exist_ok=True)
                (arguments.keep / case.name).write_bytes(case.module)

    reports = {}
    calls, floats = Report(), Report()
    seen = set()
    for suite, paths in suites(libraries.parent / "corpus", tools, arguments.conda).items():
        reports[suite] = Report()
        for path in paths:
            module = path.read_bytes()
            if module in seen or not re.search(arguments.only, str(path)):
                continue
            seen.add(module)
            case = examination(reports[suite], path.name, module)
            is_valid = case.is_valid()
            # The other compilers' modules are invalid because of what the tool is there to fix.
            examine(case, must_accept=is_valid or suite not in ("SPIRV-Cross", "glslang"))
            if is_valid and (variant := retyped(module, retype_calls)):
                examine(
                    examination(calls, f"calls-{path.name}", variant),
                    True,
                    origin=module,
                )
            if is_valid and (variant := retyped(module, retype_floats)):
                examine(examination(floats, f"floats-{path.name}", variant), False)

    reports |= {"Math calls retyped": calls, "All floats retyped": floats}
    print_reports(reports)
    faults = sum(len(report.faults) for report in reports.values())
    print(f"\n{faults} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
