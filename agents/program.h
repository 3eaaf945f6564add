#pragma once

namespace fg {

/// The main function of both agents.
int runAgent(int argc, char** argv);

} // namespace fg
