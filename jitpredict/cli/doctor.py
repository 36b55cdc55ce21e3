import typer


def doctor(ctx: typer.Context) -> None:
    """Check that the hooks fire, and show the state of the model and the store.

    Example: jitpredict doctor
    """
    from jitpredict.cli.doctor_run import run_doctor

    run_doctor(ctx.obj)
