#pragma once

namespace fg {

/// While one lives, whatever its thread paints takes print's colours, type and sizes, and not the window's.
class OnPaper {
public:
    OnPaper();
    ~OnPaper();
    OnPaper(const OnPaper&) = delete;
    OnPaper& operator=(const OnPaper&) = delete;

private:
    bool nested_;
};

bool onPaper();

} // namespace fg
