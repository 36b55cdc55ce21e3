import typer

from jitpredict.errors import JitError


def doctor(ctx: typer.Context) -> None:
    """Check that the hooks fire, and show the state of the model and the store.

    Example: jitpredict doctor
    """
    from jitpredict.git.repository import Repository
    from jitpredict.hooking.checkup import check_data, check_hooks
    from jitpredict.output.safe import plain

    repository = Repository(ctx.obj)
    findings = [*check_hooks(repository), *check_data(repository)]
    for finding in findings:
        print(f"{'FAULT' if finding.fault else 'ok':<6}{finding.topic:<13}{plain(finding.text)}", flush=True)
    if faults := [finding.topic for finding in findings if finding.fault]:
        raise JitError(f"needs attention: {', '.join(faults)}")
