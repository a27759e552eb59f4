"""Scratch tables in real HBase, seen through happybase."""

import importlib
import sys
import uuid

import cluster

from devtools.cluster import hbase


def happybase():
    if str(folder := hbase.happybase_folder()) not in sys.path:
        sys.path.append(str(folder))
    return importlib.import_module("happybase")


class Tables:
    def __init__(self):
        self.server = cluster.service(hbase.hbase)
        self.url = self.server.url()
        self.prefix = f"t{uuid.uuid4().hex[:12]}"
        self.name = self.prefix

    @property
    def client(self):
        """A new connection, as the gateway drops one that is idle."""
        return happybase().Connection("127.0.0.1", self.server.ports["unframed"])

    def side(self, gateway="unframed", name=None):
        return f"{self.server.url(gateway)}/{name or self.name}"

    def create(self, *families, name=None, versions=1):
        settings = {family: {"max_versions": versions} for family in families}
        self.client.create_table(name or self.name, settings)

    def exists(self, name=None):
        return (name or self.name).encode() in self.client.tables()

    def put(self, rows, name=None):
        with self.client.table(name or self.name).batch(batch_size=2000) as batch:
            for key, cells in rows.items():
                batch.put(key, cells)

    def raw(self, name=None):
        return dict(self.client.table(name or self.name).scan())

    def rows(self, name=None):
        return {
            key.decode(): {cell.decode(): value.decode() for cell, value in cells.items()}
            for key, cells in self.raw(name).items()
        }

    def drop(self):
        client = self.client
        for name in client.tables():
            if self.prefix.encode() in name:
                client.delete_table(name, disable=True)
