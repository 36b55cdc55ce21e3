"""The past fixes of named files, as text and as JSON."""

from collections.abc import Iterator, Sequence

from jitpredict.files.past_fixes import FixedFile
from jitpredict.output.safe import json_line, plain
from jitpredict.review.text import cite, fix_data
from jitpredict.wording import counted, day

_FIXES = 5


def _lines(file: FixedFile, top: int | None) -> Iterator[str]:
    # A path may begin with the `::` of a workflow command.
    name = f"./{file.path}" if file.path.lstrip().startswith("::") else file.path
    if not file.fixes:
        yield f"{name}: no past fixes" + ("" if file.committed else "; it is not committed yet")
        return
    yield f"{name}: {counted(len(file.fixes), 'past fix')}, the latest on {day(file.fixes[0].time)}"
    for function in file.functions[:top]:
        place = f"{function.name} (line {function.line})" if function.name else "Outside today's functions"
        shown = function.fixes[: top and _FIXES]
        yield f"  - {place}: {counted(len(function.fixes), 'fix')}"
        yield from (f"      {cite(fix)}" for fix in shown)
        if left := len(function.fixes) - len(shown):
            yield f"      and {left:,} earlier"
    if top and (left := len(file.functions[top:])):
        yield f"  and {counted(left, 'more place')}; --top 0 lists all"


def fixes_text(files: Sequence[FixedFile], top: int | None) -> str:
    """`top`: how many functions of each file to show, each with its latest fixes. None for everything."""
    return "".join(f"{plain(line)}\n" for file in files for line in _lines(file, top))


def fixes_json(files: Sequence[FixedFile], top: int | None) -> str:
    data = [
        {
            "path": file.path,
            "fixes": list(map(fix_data, file.fixes)),
            "functions": [
                f._asdict() | {"fixes": list(map(fix_data, f.fixes))} for f in file.functions[:top]
            ],
        }
        for file in files
    ]
    return json_line({"files": data})
