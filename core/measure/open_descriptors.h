#pragma once

#include <vector>

// In place of closefrom() and its kin, which the glibc 2.28 of the packaged dynamic agent lacks.
namespace fg {

/// This process's, from `first` up. It may hold one that has been closed since.
std::vector<int> openDescriptors(int first);
void closeDescriptorsFrom(int first);

} // namespace fg
