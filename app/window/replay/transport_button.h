#pragma once

#include <QPushButton>

namespace fg {

/// A player's button. Its sign is painted, since fonts differ in having them.
class TransportButton : public QPushButton {
public:
    enum class Sign : std::uint8_t { Play, Pause, Stop, StepBack, StepOn, EventBack, EventOn };

    /// `keys` goes into the tool tip.
    TransportButton(Sign sign, const QString& name, QString keys);

    void setSign(Sign sign, const QString& name);

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] bool isMain() const { return sign_ == Sign::Play || sign_ == Sign::Pause; }
    void paintSign(QPainter& painter) const;

    Sign sign_;
    QString keys_;
};

} // namespace fg
