#pragma once

#include <QWidget>

namespace fg {

/// A candidate's marker, to stand beside its name.
class Swatch : public QWidget {
public:
    explicit Swatch(std::size_t candidate = 0);

    void setCandidate(std::size_t candidate);

    [[nodiscard]] QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::size_t candidate_;
};

} // namespace fg
