"""Times wordclass.tag_spark with one executor on one core, then with two on two.

Each run is a new cluster of separate processes, all of them pinned, the driver too. It reads
texts from Parquet, tags them and writes Parquet. An untimed job on other text first starts the
workers and warms the JVMs. The output is then checked against a local run. Linux only.
"""

import argparse
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyspark.find_spark_home import _find_spark_home
from pyspark.sql import SparkSession
from xopen import xopen

import wordclass

FILES = 4  # and so tasks, in each job
WARMING_SHARE = 4  # one paragraph in this many


def paragraphs(folder: Path, words: int) -> list[str]:
    """An even sample of the folder's lines, none repeated, with about that many words."""
    lines = {}
    for path in sorted(folder.glob("*.txt*")):
        with xopen(path, encoding="utf-8") as file:
            lines |= dict.fromkeys(filter(None, map(str.strip, file)))
    if not lines:
        sys.exit(f"{folder} has no text in .txt files, compressed or not")
    share = words / sum(line.count(" ") + 1 for line in lines)
    return [line for i, line in enumerate(lines) if int(i * share) < int((i + 1) * share)]


def save(texts: list[str], folder: Path) -> None:
    folder.mkdir()
    for part in range(FILES):
        rows = {"id": range(part, len(texts), FILES), "text": texts[part::FILES]}
        pq.write_table(pa.table(rows), folder / f"{part}.parquet")


def timed_job(cores: list[int], work: Path) -> float:
    """Seconds for the job. It needs a process of its own, whose children inherit the pinning."""
    os.sched_setaffinity(0, cores)
    os.environ |= {"SPARK_HOME": _find_spark_home(), "PYSPARK_PYTHON": sys.executable}
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "OPENBLAS_NUM_THREADS": "1"}
    builder = SparkSession.builder.master(f"local-cluster[{len(cores)},1,1024]").config(
        map={
            "spark.ui.enabled": False,
            "spark.ui.showConsoleProgress": False,
            "spark.log.level": "ERROR",
            "spark.sql.files.minPartitionNum": FILES,
            "spark.scheduler.minRegisteredResourcesRatio": 1,
            "spark.cores.max": len(cores),
            # A JVM picks its collector by the number of cores; both runs should have the same.
            "spark.executor.extraJavaOptions": "-XX:+UseSerialGC",
        }
    )
    with builder.getOrCreate() as spark:
        # A lexicon makes it another tagger, so the timed job loads its own, with a cold cache.
        for name, lexicon in (("warming", {"keep": ["warming"]}), ("timed", None)):
            frame = spark.read.parquet(str(work / name))
            tagged = wordclass.tag_spark(frame, "text", model=wordclass.load(lexicon=lexicon))
            started = time.perf_counter()
            tagged.write.parquet(str(work / f"{name}-{len(cores)}"))
        return time.perf_counter() - started


def count_same_tokens(texts: list[str], outputs: list[Path]) -> int:
    """Exits unless every output has the words and tags of a local run."""
    count, step = 0, 20_000
    tagger = wordclass.load()
    tables = [pq.read_table(path, columns=["id", "tokens"]).sort_by("id") for path in outputs]
    if any(len(table) != len(texts) for table in tables):
        sys.exit("Spark lost or added rows")
    for first in range(0, len(texts), step):
        local = wordclass.table(tagger.tag_texts(texts[first : first + step]))
        count += len(local["word"])
        for name in ("word", "upos", "xpos"):
            wanted = pa.chunked_array([local[name]], pa.string())
            for table in tables:
                tokens = pc.list_flatten(table["tokens"][first : first + step])
                if not pc.struct_field(tokens, name).equals(wanted):
                    sys.exit(f"Spark's {name} differs from the local run's")
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="a folder of text files, a paragraph a line")
    parser.add_argument("--words", type=int, default=4_000_000, help="about how many to time")
    arguments = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        sys.exit("this needs two cores")

    texts = paragraphs(arguments.text, arguments.words * WARMING_SHARE // (WARMING_SHARE - 1))
    warming = texts[::WARMING_SHARE]
    del texts[::WARMING_SHARE]
    with TemporaryDirectory() as folder:
        work = Path(folder)
        save(warming, work / "warming")
        save(texts, work / "timed")
        seconds = []
        for count in (1, 2):
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                seconds.append(process.submit(timed_job, cores[:count], work).result())
        tokens = count_same_tokens(texts, [work / "timed-1", work / "timed-2"])
    for count, spent in enumerate(seconds, 1):
        print(f"{count} executor(s): {spent:6.2f} s  {tokens / spent:10,.0f} tokens/s")
    print(f"ratio {seconds[0] / seconds[1]:.2f}; all {tokens:,} tokens tagged as in a local run")


if __name__ == "__main__":
    main()
