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
    diagnoses = [*hooks(), *data]
    for diagnosis in diagnoses:
        print(
            f"{'FAULT' if diagnosis.fault else 'ok':<6}{diagnosis.topic:<13}{plain(diagnosis.text)}",
            flush=True,
        )
    if faults := [diagnosis.topic for diagnosis in diagnoses if diagnosis.fault]:
        raise JitError(f"needs attention: {', '.join(faults)}")
