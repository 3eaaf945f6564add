#pragma once

#include "tests/agents/system_fixture.h"

namespace fg::bench {

/// Lays out a made-up node with 224 CPUs, 8 GPUs, 12 network cards that all do RDMA, 32 NVMe drives and 40 NFS mounts,
/// one of them at `path`. Its nvidia-smi is in /bin.
void makeBigNode(const test::SystemFixture& system, const std::string& path);

} // namespace fg::bench
