"""A repository's survey, kept so that asking again needs neither the history nor scikit-learn."""

from datetime import datetime
from hashlib import sha256

from jitpredict.files.results import Survey, as_data, files_cache, from_data
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.history.selection import Selection
from jitpredict.history.store.files import store_path
from jitpredict.labels.dataset import load_dataset
from jitpredict.progress import Progress
from jitpredict.project import Project


def saved_survey(
    project: Project,
    rev: str,
    progress: Progress,
    *,
    seed: int,
    jobs: int | None,
    classifier: str,
    snapshot: str | datetime | None,
) -> Survey:
    (head,) = project.repository.resolve([rev])
    settings = project.settings
    named = [project.read(path) for path in (settings.issues, settings.fix_commits) if path]
    inputs = (store_path(project), settings, named, head, seed, snapshot)
    stamp = sha256(ascii(inputs).encode()).hexdigest()
    # One for each classifier, so that the file does not grow with every commit.
    cache, key = files_cache(project.repository.state_dir), f"survey {classifier}"
    kept_stamp, data = cache.read([key]).get(key, (None, None))
    if kept_stamp == stamp:
        for note in data["notes"]:
            progress.notice(note)
        return from_data(data)

    from jitpredict.files.survey import survey_files  # It imports scikit-learn.

    def job(history: History) -> Survey:
        # Only the fixes are needed: selecting no commit spares a walk of them all.
        dataset = load_dataset(history, Selection(head, after=head), jobs)
        survey = survey_files(history, dataset, seed, jobs, classifier, snapshot)
        if not history.missing_blobs():  # Or a fetch could change the answer.
            cache.write({key: (stamp, as_data(survey))})
        return survey

    return with_history(project, job, progress)
