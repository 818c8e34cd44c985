"""Time by line against a stopwatch around each statement, and the slowdown, beside other profilers.

python benchmarks/attribution.py [--rounds N] [--tools whichloop py-spy ...] [PROGRAM ...]

A program is a file with a main(). The error is the sum over lines of the difference between the
profiler and the stopwatch in the same run, as a share of that run's time. The slowdown is that of
main() without the stopwatch, in fresh processes that take turns. The other profilers, which must be
installed, run with their default rates. line_profiler is a stopwatch, so it has only a slowdown.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import sysconfig
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from tabulate import tabulate

import whichloop

HERE = Path(__file__).resolve().parent
PROGRAMS = [HERE.parent / "examples/survey.py", *sorted(HERE.glob("mixed/*.py"))]
PYTHON, SPY = sys.executable, str(Path(sysconfig.get_path("scripts"), "py-spy"))
Weights = Iterator[tuple[int, float]]  # a line of the program, and seconds


def ours(output: Path, program: str) -> Weights:
    for row in whichloop.load(output).to_frame("line").itertuples():
        if row.file == program:
            yield row.line, row.total_ms / 1e3


def py_spy(output: Path, program: str) -> Weights:
    for text in output.read_text().splitlines():
        if lines := re.findall(rf"{re.escape(Path(program).name)}:(\d+)", text):
            yield int(lines[-1]), int(text.split()[-1]) / 100


def scalene(output: Path, program: str) -> Weights:
    report = json.loads(output.read_text())
    for line in report["files"].get(program, {}).get("lines", []):
        percent = line["n_cpu_percent_python"] + line["n_cpu_percent_c"] + line["n_sys_percent"]
        yield line["lineno"], percent / 100 * report["elapsed_time_sec"]


def pyinstrument(output: Path, program: str) -> Weights:
    for stack, seconds in json.loads(output.read_text())["frame_records"]:
        own = [frame for frame in stack if f"\0{program}\0" in frame]
        if own and (line := re.search(r"\x01l(\d+)", own[-1])):
            yield int(line[1]), seconds


# The command, in which the words in capitals are filled in, and the reader of its output.
TOOLS: dict[str, tuple[str, Callable[[Path, str], Weights] | None]] = {
    "whichloop": (f"{PYTHON} WATCH --trace OUT", ours),
    "py-spy": (f"{SPY} record --native --idle -f raw -o OUT -- {PYTHON} WATCH", py_spy),
    "Scalene": (
        f"{PYTHON} -m scalene run --cpu-only --program-path FOLDER -o OUT WATCH ---",
        scalene,
    ),
    "pyinstrument": (f"{PYTHON} -m pyinstrument -r session -o OUT WATCH", pyinstrument),
    "line_profiler": (f"{PYTHON} WATCH --line-profiler", None),
}


def run(command: str, program: str, folder: Path, *mode: str) -> dict:
    names = {"OUT": str(folder / "out.json"), "FOLDER": str(Path(program).parent)}
    names["WATCH"] = str(HERE / "stopwatch.py")
    words = [names.get(word, word) for word in command.split()]
    result = folder / "result.json"
    result.unlink(missing_ok=True)
    # py-spy fails when its program ends, so the result file tells whether all went well.
    done = subprocess.run([*words, program, result, *mode], capture_output=True)
    if not result.exists():
        raise RuntimeError(done.stderr.decode())
    return json.loads(result.read_text())


def error_of(tool: str, program: str, folder: Path) -> tuple[float, bool]:
    """And whether the top line is right."""
    command, reader = TOOLS[tool]
    result = run(command, program, folder)
    true = Counter({int(line): seconds for line, seconds in result["lines"].items() if int(line)})
    starts = {int(line): start for line, start in result["places"].items()}
    found: Counter[int] = Counter()
    for line, seconds in reader(folder / "out.json", program):
        if starts.get(line) in true:  # and not an import
            found[starts[line]] += seconds
    error = sum(abs(found[line] - true[line]) for line in true) / result["seconds"]
    return error, bool(found) and found.most_common(1)[0][0] == true.most_common(1)[0][0]


def slowdowns(tools: list[str], program: str, folder: Path, rounds: int) -> dict[str, float]:
    commands = {"python": f"{PYTHON} WATCH"} | {tool: TOOLS[tool][0] for tool in tools}
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            times[name].append(run(command, program, folder, "--plain")["seconds"])
    return {tool: min(times[tool]) / min(times["python"]) for tool in tools}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", type=Path, default=PROGRAMS)
    parser.add_argument("--tools", nargs="+", choices=list(TOOLS), default=list(TOOLS))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    errors: dict[str, list[float]] = {tool: [] for tool in options.tools if TOOLS[tool][1]}
    rows, slower = [], []
    for path in options.programs:
        program, cells = str(path.resolve()), dict.fromkeys(options.tools, "")
        with tempfile.TemporaryDirectory() as folder:
            for tool, found in errors.items():
                error, is_right = error_of(tool, program, Path(folder))
                found.append(error)
                cells[tool] = f"{error:.1%}" + ", wrong top line" * (not is_right)
            if options.rounds:
                slower.append(slowdowns(options.tools, program, Path(folder), options.rounds))
                cells = {tool: f"{cells[tool]} {slower[-1][tool]:.2f}x" for tool in cells}
        rows.append([path.stem, *cells.values()])
        print(*rows[-1], sep=" | ", file=sys.stderr)
    rows.append(["median"])
    for tool in options.tools:
        error = f"{statistics.median(errors[tool]):.1%}" if tool in errors else ""
        slowdown = f" {statistics.median(each[tool] for each in slower):.2f}x" if slower else ""
        rows[-1].append(error + slowdown)
    print(tabulate(rows, ["error, slowdown", *options.tools], "github"))


if __name__ == "__main__":
    main()
