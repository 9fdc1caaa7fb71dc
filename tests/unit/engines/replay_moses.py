"""Stands in for Moses: replays a real one's recorded answers, or misbehaves on a cue."""

import json
import sys
import time
from pathlib import Path

RECORDING = Path(__file__).with_name("moses-exchanges.json")


def main():
    recording = json.loads(RECORDING.read_text("utf-8"))
    if sys.argv[3:] != recording["arguments"]:
        sys.exit("These are not the recorded arguments.")
    for number, line in enumerate(sys.stdin.buffer):
        sent = line.decode().removesuffix("\n")
        if sent == "crash":
            sys.exit(f"Failed on: {sent}")
        if sent == "hang":
            time.sleep(60)
        if sent == "chatter":
            sys.stderr.write("x" * 1_000_000)
            sent = "he has fever ."
        for answer in recording["answers"][sent] if sent else [" |||  ||| ||| 0 ||| ||| "]:
            sys.stdout.buffer.write(f"{number}{answer}\n".encode())
        sys.stdout.flush()


if __name__ == "__main__":
    main()
