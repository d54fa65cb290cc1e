"""What the tests under Open MPI share: a small config, and its run on two ranks."""

import json

from program import KALAHA, InFolder

CONFIG = """game: {pits: 4, stones: 3}
threads: 1
stop: {games: 12000}
checkpoint: {every: 200ms}
network: {width: 32, blocks: 2}
selfplay: {parallel_games: 128}
learner: {batch_size: 256, window: 20000}
evaluation: {games: 20}
"""
MPIRUN = ("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none")


class UnderMpi(InFolder):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.environment |= {"HOME": str(cls.folder), "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader"}
        cls.environment |= {"OMPI_MCA_oob_tcp_if_include": "lo", "PRTE_MCA_if_include": "lo", "OMPI_MCA_mpi_yield_when_idle": "1"}
        (cls.folder / "small.yaml").write_text(CONFIG)
        cls.summary = cls.train(2, "small.yaml", "--out", "unbroken")

    @classmethod
    def train(cls, ranks, *words):
        return json.loads(cls.output(*MPIRUN, "-n", ranks, KALAHA, "train", *words, "--json"))

    def model(self, run):
        return (self.folder / run / "model.safetensors").read_bytes()
