"""Just-in-time defect prediction for git."""

__version__ = "0.3.0"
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
    import sys

    class _Package(type(sys)):
        def __getattr__(self, name: str) -> object:
            if name not in __all__:
                raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
            import jitpredict.api

            return getattr(jitpredict.api, name)

        def __setattr__(self, name: str, value: object) -> None:
            """Importing the subpackage `review` or `suspects` must not hide the function of that name."""
            if name not in __all__ or not isinstance(value, type(sys)):
                super().__setattr__(name, value)

        def __dir__(self) -> list[str]:
            return [*globals(), *__all__]

    sys.modules[__name__].__class__ = _Package
