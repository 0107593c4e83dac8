"""Draws and writes a plan's jobs: several at once, where there are cores for them."""

import threading
import time
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from math import ceil

from duofold.errors import DuofoldError
from duofold.export.jobs import Job, Plan
from duofold.export.results import Batch, Failure, Rendered
from duofold.export.source import FilmSource, Progress, settings_of
from duofold.film import Film
from duofold.media.cores import CORES
from duofold.scene.variants import naming_variant

_CORES_PER_JOB = 2  # one draws and one encodes
_PIXELS_AT_ONCE = 12 * 1920 * 1080  # a job takes about 400 MB at 1080p, and more in proportion
_PROGRESS_INTERVAL_S = 0.05


def run(plan: Plan, progress: Progress | None) -> Rendered | Batch:
    if plan.folder is None:
        (job,) = plan.jobs
        with naming_variant(job.variant):
            return _run_job(job, CORES, progress)
    started = time.perf_counter()
    results = _run_batch(plan.jobs, progress)
    films = [result for result in results if isinstance(result, Rendered)]
    failures = [result for result in results if isinstance(result, Failure)]
    if not films and len(failures) > 1 and len({failure.error for failure in failures}) == 1:
        raise DuofoldError(failures[0].error)  # a mistake in what the jobs share is one error, not one for each
    return Batch(plan.folder, sum(film.frames for film in films), time.perf_counter() - started, films, failures)


def _run_job(job: Job, cores: int, progress: Progress | None) -> Rendered:
    started, scene = time.perf_counter(), job.scene
    with Film(scene) as film:
        with job.target.staged() as temporary:
            frames = job.format.write(temporary, settings_of(scene), FilmSource(film, cores, progress))
        seconds, duration = time.perf_counter() - started, 0.0 if scene.is_still else frames / scene.fps
        renderer = "WebGL2" if job.format.drawn_by_browser else film.renderer.name
        return Rendered(job.target.path, frames, seconds, duration, renderer, film.blur_stack_bytes)


def _run_batch(jobs: list[Job], progress: Progress | None) -> list[Rendered | Failure]:
    """The workers share the OpenGL context, and encode side by side. `progress` is called on this thread."""
    workers, stopped = _worker_count(jobs), threading.Event()
    counts: dict[int, tuple[int, int]] = {}

    def report() -> None:
        """The jobs that have not started are taken to be as long as the others."""
        if progress and (known := list(counts.values())):
            done, total = map(sum, zip(*known, strict=True))
            progress(done, total * len(jobs) // len(known))

    def attempt(index: int) -> Rendered | Failure:
        def count(done: int, total: int) -> None:
            counts[index] = done, total
            if stopped.is_set():
                raise CancelledError
            if workers == 1:
                report()

        job = jobs[index]
        try:
            return _run_job(job, ceil(CORES / workers), count)
        except DuofoldError as error:
            return Failure(job.scene.picture, str(error), job.variant, job.target.path)

    if workers == 1:
        return list(map(attempt, range(len(jobs))))
    pool = ThreadPoolExecutor(workers, "duofold-job")
    try:
        futures = [pool.submit(attempt, index) for index in range(len(jobs))]
        running = set(futures)
        while running:
            finished, running = wait(running, _PROGRESS_INTERVAL_S, FIRST_EXCEPTION)
            for future in finished:
                future.result()
            report()
        return [future.result() for future in futures]
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)


def _worker_count(jobs: list[Job]) -> int:
    """As few as finish in the fewest rounds, so that the last round does not leave most cores idle."""
    pixels = max(1920 * 1080, *(job.scene.size[0] * job.scene.size[1] for job in jobs))
    most = max(min(CORES // _CORES_PER_JOB, _PIXELS_AT_ONCE // pixels), 1)
    return ceil(len(jobs) / ceil(len(jobs) / most))
