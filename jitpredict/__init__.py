"""Just-in-time defect prediction for git."""

__version__ = "0.2.0"
__all__ = [
    "JitError",
    "Model",
    "Progress",
    "evaluate",
    "load_model",
    "mine",
    "past_fixes",
    "predict",
    "review",
    "save_model",
    "score",
    "suspects",
    "szz",
    "train",
]

# Every hook imports this package, so it imports nothing, not even `typing`, until the API is asked for.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from jitpredict.api import (
        JitError,
        Model,
        Progress,
        evaluate,
        load_model,
        mine,
        past_fixes,
        predict,
        review,
        save_model,
        score,
        suspects,
        szz,
        train,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        import jitpredict.api

        return getattr(jitpredict.api, name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
