# For `cpack --config`. scripts/package.sh gives the tree, the version and the dependencies.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME feedgauge)
set(CPACK_PACKAGE_FILE_NAME feedgauge)
set(CPACK_PACKAGE_CONTACT "The feedgauge maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "matched storage benchmarks for GPU clusters")
set(CPACK_PACKAGE_DESCRIPTION "A workbench that runs the same workloads on each vendor's storage, through agents
that it starts over SSH, and compares latency, throughput and GPU stall.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libcurl4, openssh-client")
