"""Damages sample files at random, and reports any that crash a reader or take it too long.

    python -m benchmarks.fuzz_readers [SECONDS] [SEED]

A refusal that names its cause is right. What fails is saved in the current folder.
"""

import io
import random
import re
import sys
import time
import traceback
import zipfile
from collections.abc import Iterator
from pathlib import Path

from core.errors import InputError
from core.files import File
from summaries.readers import read_documents
from summaries.samples import sample_summaries
from summaries.splitting import sections_of
from tests import saved_as, summary_files

SLOW_SECONDS = 2
TOKEN = re.compile(rb"<[^<>]*>|\\[a-z]+-?\d*|\"[^\"]*\"|\w+| +|[\x80-\xff]{3}|.", re.DOTALL)
ODD = [
    b"\n",
    b"\t",
    b"|",
    b"\f",
    b"  ",
    b":",
    b"[]",
    b"{}",
    b"null",
    b"-1",
    b"9" * 12,
    b"[x]",
    b"1.",
]


def seeds() -> Iterator[bytes]:
    for text in sample_summaries().values():
        content = saved_as.parts(text, with_tables=True)
        yield from [text.encode()] * 4
        yield from (save(content) for save in (saved_as.as_html, saved_as.as_rtf))
    yield from (saved_as.as_docx(content), saved_as.as_pdf(content), summary_files.table("xlsx"))
    yield from (summary_files.cda().encode(), summary_files.fhir().encode())
    yield from (Path(name).read_bytes() for name in sys.argv[3:])


def damaged(content: bytes, chance: random.Random) -> bytes:
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = {
                name: archive.read(name) for name in archive.namelist() if "styles" not in name
            }
        name = chance.choice([name for name in members if re.search("document.xml|sheet", name)])
        return summary_files.archive(members | {name: damaged(members[name], chance)})
    tokens = TOKEN.findall(content)
    for _change in range(chance.randint(1, 12)):
        at, other = (chance.randrange(len(tokens) + 1) for _ in range(2))
        length = chance.choice([0, 1, 1, 3, 20])
        copied = tokens[other : other + chance.choice([1, 5, 30])]
        tokens[at : at + length] = chance.choice([[], copied, [chance.choice(ODD)], copied * 40])
    return b"".join(tokens)


def main() -> None:
    seconds, seed = (int(each) for each in [*sys.argv[1:3], "60", "0"][:2])
    chance, samples = random.Random(seed), list(seeds())
    faults: set[str] = set()
    end, runs = time.process_time() + seconds, 0
    while (start := time.process_time()) < end:
        content, fault = damaged(chance.choice(samples), chance), ""
        runs += 1
        try:
            for document in read_documents(File("fuzz", content)):
                for section in sections_of(document):
                    if not all(block.text.strip() for block in section.blocks):
                        fault = "an empty block"
        except InputError:
            pass
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            fault = f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
        fault = "slow" if time.process_time() - start > SLOW_SECONDS else fault
        if fault and fault not in faults:
            faults.add(fault)
            Path(f"fuzz-{seed}-{runs}").write_bytes(content)
            print(f"fuzz-{seed}-{runs}: {fault}")
    print(f"{runs:,} files, {len(faults)} kinds of fault")


if __name__ == "__main__":
    main()
