"""A job on two hosts, which are network namespaces made here."""

import json
import os
import shutil

from mpi import CONFIG, MPIRUN, UnderMpi
from program import KALAHA


class TwoHosts(UnderMpi):
    def make_hosts(self):
        """Two network namespaces joined by a cable. Each is named after its address."""
        hosts = {f"192.0.2.{number}": f"kalaha-{os.getpid()}-{number}" for number in (1, 2)}
        for name in hosts.values():
            if not shutil.which("ip") or self.attempt("ip", "netns", "add", name).returncode != 0:
                self.skipTest("making network namespaces takes root and iproute2")
            self.addCleanup(self.attempt, "ip", "netns", "delete", name)
        first, second = hosts.values()
        self.output("ip", "link", "add", "cable", "netns", first, "type", "veth", "peer", "name", "cable", "netns", second)
        for address, name in hosts.items():
            self.output("ip", "-n", name, "address", "add", f"{address}/24", "dev", "cable")
            for device in ("lo", "cable"):
                self.output("ip", "-n", name, "link", "set", device, "up")
        return hosts

    def test_two_hosts_with_folders_of_their_own_train_over_tcp(self):
        (near, first), (far, second) = self.make_hosts().items()
        for name in ("near", "far"):
            (self.folder / name).mkdir()
        (self.folder / "near/small.yaml").write_text(CONFIG)
        agent = self.folder / "remote-shell"
        agent.write_text(f'#!/bin/sh\nshift\nexec ip netns exec {second} unshare --uts sh -c "hostname far; $*"\n')
        agent.chmod(0o755)
        settings = [f"{name}={agent}" for name in ("PRTE_MCA_plm_ssh_agent", "OMPI_MCA_plm_rsh_agent")]
        settings += [f"{name}_if_include=cable" for name in ("PRTE_MCA", "OMPI_MCA_oob_tcp", "OMPI_MCA_btl_tcp")]
        rank = (KALAHA, "train", "small.yaml", "--out", "run", "--json")
        summary = self.output(
            *("ip", "netns", "exec", first, "env", *settings, "OMPI_MCA_btl=self,tcp", *MPIRUN),
            *("-n", "1", "--host", near, "--wdir", self.folder / "near", *rank, ":"),
            *("-n", "1", "--host", far, "--wdir", self.folder / "far", *rank),
        )
        exchange = json.loads(summary)["exchange"]
        counters = json.loads(self.output("ip", "-n", second, "-json", "-statistics", "link", "show", "cable"))
        self.assertGreater(counters[0]["stats64"]["tx"]["bytes"], exchange["steps"] * exchange["bytes"])
        self.assertEqual(self.model("near/run"), self.model("unbroken"))
        self.assertEqual(list((self.folder / "far").iterdir()), [])
