"""What `train` found, for someone who is not a specialist."""

from jitpredict.labels.quality import Quality
from jitpredict.output.safe import plain
from jitpredict.training.local import Search
from jitpredict.training.repository import TOP_SHARE, HoldoutResult, Trained
from jitpredict.wording import counted


def quality_lines(quality: Quality) -> list[str]:
    commits = max(1, quality.commits)
    lines = [
        f"Found {counted(quality.commits, 'commit')},"
        f" {counted(quality.fixes, 'fix')} ({quality.fixes / commits:.0%})"
        f" and {counted(quality.buggy, 'buggy commit')} ({quality.buggy / commits:.0%})."
    ]
    if quality.days_to_fix is not None:
        lines.append(
            f"Median days from a bug to its fix: {quality.days_to_fix:,.0f}."
            f" Fixes that blame no commit: {quality.blameless / max(1, quality.fixes):.0%}."
        )
    return [*lines, *filter(None, [quality.advice()])]


def _search_lines(search: Search, share: float) -> list[str]:
    best, tried = search.best, counted(len(search.fitness), "setting")
    kept = f"up to {best['max_leaf_nodes']} leaves, {counted(best['max_features'], 'feature')} a split"
    return [
        f"Harmony search tried {tried} for the bagged trees,"
        f" with a balance of {min(search.fitness):.2f} to {max(search.fitness):.2f}.",
        f"It kept the best ({kept}). These trees give {share:.0%} of the score.",
    ]


def _trial_lines(trial: HoldoutResult, unseen: str) -> list[str]:
    width = max(len(standing.name) for standing in trial.standings)
    return [
        f"Tested on {trial.commits:,} {unseen}, {trial.buggy:,} of them buggy.",
        f"Share of those bugs in the riskiest {TOP_SHARE:.0%}, ranked by:",
        *(f"  {s.name:{width}}  {s.caught:4.0%}   (AUC {s.auc:.2f})" for s in trial.standings),
    ]


def summary(trained: Trained, unseen: str, path: str, next_step: str) -> str:
    """`unseen` says what the trial's rows were."""
    lines = [*(quality_lines(trained.quality) if trained.quality else []), *trained.notes]
    if trained.search:
        lines += _search_lines(trained.search, trained.share)
    if trained.trial:
        lines += _trial_lines(trained.trial, unseen)
    if trained.model.hotspots:
        lines.append(f"Fault-prone files: {len(trained.model.hotspots):,}; `jitpredict files` lists them.")
    return "\n".join([*lines, f"Saved the model to {plain(path)}.", *filter(None, [next_step])])


def kept_summary(trained: Trained, path: str) -> str:
    kept = (
        f"Kept the trained model in {plain(path)}, because the chosen commits have too few labels"
        " to learn from. To replace it, train on more commits or delete it."
    )
    return "\n".join([*(quality_lines(trained.quality) if trained.quality else []), kept])
