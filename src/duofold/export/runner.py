"""Draws and writes a plan's jobs."""

import time
from functools import partial

from duofold.errors import DuofoldError
from duofold.export.jobs import Job, Plan
from duofold.export.results import Batch, Failure, Rendered
from duofold.export.source import FilmSource, Progress, settings_of
from duofold.film import Film
from duofold.media.outputs.pipeline import CORES


def run(plan: Plan, progress: Progress | None) -> Rendered | Batch:
    if plan.folder is None:
        return _run_job(plan.jobs[0], CORES, progress)
    started = time.perf_counter()
    Film(plan.scene.but(picture=None)).close()  # a mistake in what the jobs share is one error, not one for each

    def overall(before: int, done: int, total: int) -> None:
        if progress:
            progress(before * total + done, len(plan.jobs) * total)

    films, failures = [], []
    for index, job in enumerate(plan.jobs):
        try:
            films.append(_run_job(job, CORES, partial(overall, index)))
        except DuofoldError as error:
            failures.append(Failure(job.scene.picture, str(error)))
    return Batch(plan.folder, sum(film.frames for film in films), time.perf_counter() - started, films, failures)


def _run_job(job: Job, cores: int, progress: Progress | None) -> Rendered:
    started, scene = time.perf_counter(), job.scene
    with Film(scene) as film:
        with job.target.staged() as temporary:
            frames = job.format.write(temporary, settings_of(scene), FilmSource(film, cores, progress))
        seconds, duration = time.perf_counter() - started, 0.0 if scene.is_still else frames / scene.fps
        renderer = "WebGL2" if job.format.drawn_by_browser else film.renderer.name
        return Rendered(job.target.path, frames, seconds, duration, renderer, film.blur_stack_bytes)
