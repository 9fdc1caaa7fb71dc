from patterns.mining.models.pattern import Cover, MinedPattern
from patterns.mining.models.run import Clustering, QueueOrder, Run, Step
from patterns.mining.models.work import CachedParse, Chunk, CoverageSample, SharedWords

__all__ = [
    "CachedParse",
    "Chunk",
    "Clustering",
    "Cover",
    "CoverageSample",
    "MinedPattern",
    "QueueOrder",
    "Run",
    "SharedWords",
    "Step",
]
