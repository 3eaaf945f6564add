#include "agents/loaded/bucket/bucket_add_ons.h"
#include "agents/loaded/gpu/gpu_add_ons.h"
#include "agents/loaded/nvml/nvml_add_ons.h"
#include "agents/program.h"

int main(int argc, char** argv)
{
    fg::addGpus();
    fg::addNvml();
    fg::addBuckets();
    return fg::runAgent(argc, argv);
}
