from jitpredict.errors import JitError
from jitpredict.output.safe import plain


def doctor(location: str) -> None:
    """Check the hooks, the settings and the model.

    Example: jitpredict doctor
    """
    from jitpredict.git.repository import Repository
    from jitpredict.hook.doctor import diagnose

    diagnoses = diagnose(Repository(location))
    for diagnosis in diagnoses:
        print(
            f"{'FAULT' if diagnosis.fault else 'ok':<6}{diagnosis.topic:<13}{plain(diagnosis.text)}",
            flush=True,
        )
    if faults := [diagnosis.topic for diagnosis in diagnoses if diagnosis.fault]:
        raise JitError(f"needs attention: {', '.join(faults)}")
