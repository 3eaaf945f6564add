#include "agents/program.h"

int main(int argc, char** argv)
{
    return fg::runAgent(argc, argv);
}
