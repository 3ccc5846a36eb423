"""Installs conda-forge packages without micromamba. Arguments: the prefix, then the packages."""

import asyncio
import os
import sys

import rattler


async def main(prefix, *packages):
    records = await rattler.solve(
        ["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=False)


asyncio.run(main(*sys.argv[1:]))
# Rattler's threads can outlive the interpreter and crash its shutdown.
os._exit(0)
