"""What `doctor` does, and a way to it past Typer."""

from jitpredict.errors import JitError
from jitpredict.git.repository import Repository
from jitpredict.hook.hook_checks import check_hooks
from jitpredict.in_thread import start_in_thread
from jitpredict.output.safe import plain


def plain_options(args: list[str]) -> dict[str, str] | None:
    return None if args else {}


def run_doctor(location: str) -> int:
    repository = Repository(location)
    hooks = start_in_thread(lambda: check_hooks(repository))
    from jitpredict.hook.data_checks import check_data

    data = list(check_data(repository, hooks))
    findings = [*hooks(), *data]
    for finding in findings:
        print(f"{'FAULT' if finding.fault else 'ok':<6}{finding.topic:<13}{plain(finding.text)}", flush=True)
    if faults := [finding.topic for finding in findings if finding.fault]:
        raise JitError(f"needs attention: {', '.join(faults)}")
    return 0
