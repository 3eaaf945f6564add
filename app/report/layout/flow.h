#pragma once

#include "app/report/layout/box.h"

namespace fg::layout {

/// What it costs to end a page at some place. Between sections it is free. Leaving a fifth of the page empty costs 140,
/// and half of it 875.
namespace cost {
constexpr double betweenBlocks = 40;
constexpr double betweenRows = 70;
constexpr double inParagraph = 110;
constexpr double inGroup = 240;
constexpr double loneLine = 1500;
constexpr double inLeadIn = 2500;
constexpr double afterHeading = 20'000;
} // namespace cost

/// A slice across the page, which is never split.
struct Strip {
    Box box;
    /// Above it, unless it is the first on its page.
    double gap = 0;
    /// How far its last line may reach into the next strip.
    double overhang = 0;
    double breakCost = 0;
    bool startsPage = false;
    /// Stands above it if it is the first on its page: the head of its table.
    std::shared_ptr<const Box> reprise;
    /// The place of the section that starts here.
    std::optional<std::size_t> section;
};

/// The document as one long column.
class Flow {
public:
    explicit Flow(QSizeF pageBody) : body_(pageBody) {}

    /// Under 1, what follows is set a little tighter.
    void setScale(double scale) { scale_ = scale; }
    [[nodiscard]] double width() const { return body_.width(); }
    [[nodiscard]] double pageHeight() const { return body_.height(); }
    [[nodiscard]] double scale() const { return scale_; }
    [[nodiscard]] const std::vector<Strip>& strips() const { return strips_; }
    [[nodiscard]] double height() const;

    // These four are about the next strip. Of several gaps or costs, the largest counts.
    void space(double gap) { next_.gap = std::max(next_.gap, gap * scale_); }
    void keep(double breakCost) { next_.breakCost = std::max(next_.breakCost, breakCost); }
    void startPage() { next_.startsPage = true; }
    void startSection(std::size_t place) { next_.section = place; }
    // These two are about all strips from now on.
    /// What it costs at least to end a page after one.
    void bindToNext(double breakCost) { binding_ = breakCost; }
    void repeatOnNewPages(std::shared_ptr<const Box> reprise) { reprise_ = std::move(reprise); }

    /// It stays whole, unless it is so tall that it might not fit.
    void add(const Box& box);
    /// A page may end between its lines, which are `leading` apart and have `padding` above and beneath them.
    void addLines(const Box& box, double leading, double padding = 0);

private:
    void push(Box box);
    void addSlices(const Box& box, double step, double padding, double breakCost);

    QSizeF body_;
    double scale_ = 1;
    double binding_ = 0;
    std::vector<Strip> strips_;
    Strip next_;
    std::shared_ptr<const Box> reprise_;
};

} // namespace fg::layout
