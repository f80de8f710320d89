"""Hand the files of a run's plan to workers, here or on Dask, and collect their receipts."""

import os
from contextlib import AbstractContextManager
from functools import partial

from polars import col

from lexmill.batch import guards
from lexmill.batch.execute import BatchRunner, cluster_runner, core_count, execute, local_runner
from lexmill.batch.options import RunOptions
from lexmill.batch.plan import Plan
from lexmill.batch.precompile import precompile_analysis, precompile_search
from lexmill.batch.receipts import Receipt
from lexmill.batch.solve import Batch, FailedTask, RemoteBatch, Task, solve_remotely
from lexmill.batch.workers import Pool
from lexmill.store.names import BATCHES
from lexmill.store.runs import RunRecord

_SAMPLE_FILES = 20


def solve_plan(options: RunOptions, plan: Plan, record: RunRecord) -> tuple[list[Receipt], list[FailedTask]]:
    """Have workers solve the planned files. The receipts include those of an interrupted run."""
    tree, receipts, failed_tasks = options.tree, list(plan.resumed), list[FailedTask]()
    record |= {"solved": plan.to_solve.height, "resumed": sum(receipt.whole_files() for receipt in receipts)}
    if plan.to_solve.is_empty():
        options.pool.close()
        return receipts, failed_tasks
    guards.check_settings(tree.for_run())
    done, total, folder = 0, int(plan.to_solve["size"].sum()), options.work / BATCHES

    def request(tasks: list[Task]) -> object:
        return partial(solve_remotely, tasks) if tree.job.scheduler else Batch(tasks, folder)

    with open_runner(options, options.pool, tree.job.timeout, _sample_paths(plan)) as runner:
        record["workers"] = runner.workers
        options.progress(done, total)
        batches = plan.unfinished_batches(tree, runner.workers, on_finished=receipts.append)
        for tasks, result in execute(batches, runner, request):
            if isinstance(result, RemoteBatch):
                guards.check_worker_access(tasks, result.receipt)
                receipts.append(result.save(folder).with_only_pieces())
            elif isinstance(result, Receipt):
                receipts.append(result.with_only_pieces())
            else:
                failed_tasks.append(FailedTask(tasks[0], result))
            done += sum(task.size for task in tasks)
            options.progress(done, total)
            options.uploads.checkpoint()
    if not options.accept_loss:
        guards.check_failed_tasks(failed_tasks, plan.files.height)
    return receipts, failed_tasks


def _sample_paths(plan: Plan) -> list[str]:
    """Pick some of the files that workers will open, from all over the input folder."""
    paths = plan.to_solve.filter(col("archive").is_null())["path"]
    return [os.fsdecode(path) for path in paths.gather_every(len(paths) // _SAMPLE_FILES + 1)]


def open_runner(
    options: RunOptions, pool: Pool, timeout: float | None, inputs: list[str]
) -> AbstractContextManager[BatchRunner]:
    """Use the job's Dask scheduler, whose workers must be able to open `inputs`, or else the local pool."""
    job = options.tree.job
    if job.scheduler:
        pool.close()
        wordlist = options.tree.for_run().wordlist.path
        return cluster_runner(job.scheduler, [*inputs, wordlist], timeout)
    pool.precompile([precompile_search, precompile_analysis] if job.is_reviewing else [precompile_search])
    return local_runner(pool, job.workers or core_count(), timeout)
