from jitpredict.errors import JitError


def doctor(location: str) -> None:
    """Check that the hooks fire, and show the state of the model and the store.

    Example: jitpredict doctor
    """
    from jitpredict.git.repository import Repository
    from jitpredict.hook.hook_checks import check_hooks
    from jitpredict.in_thread import start_in_thread
    from jitpredict.output.safe import plain

    repository = Repository(location)
    hooks = start_in_thread(lambda: check_hooks(repository))
    from jitpredict.hook.data_checks import check_data

    data = list(check_data(repository, hooks))
    findings = [*hooks(), *data]
    for finding in findings:
        print(f"{'FAULT' if finding.fault else 'ok':<6}{finding.topic:<13}{plain(finding.text)}", flush=True)
    if faults := [finding.topic for finding in findings if finding.fault]:
        raise JitError(f"needs attention: {', '.join(faults)}")
