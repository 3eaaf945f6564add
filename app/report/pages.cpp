#include "app/report/pages.h"

#include "app/report/layout/blocks.h"
#include "app/report/layout/furniture.h"
#include "app/report/layout/logo.h"
#include "app/report/layout/pagination.h"

#include <QPainter>

namespace fg {
namespace {

using namespace layout;

class PageSetter {
public:
    PageSetter(const doc::Document& document, const DrawnPictures& pictures, QSizeF body)
        : document_(document),
          pictures_(pictures),
          body_(body),
          logo_(document.logo.empty() ? nullptr : std::make_shared<const Logo>(document.logo))
    {
    }

    /// `starts` is what the contents say.
    [[nodiscard]] std::vector<Page> pages(const std::vector<int>& starts) const
    {
        Flow flow = front();
        if (document_.sections.size() > 1) {
            if (flow.height() <= flow.pageHeight()) {
                flow.startPage();
            }
            flow.setScale(1);
            addContents(flow, document_, starts);
        }
        for (std::size_t place = 1; place < document_.sections.size(); ++place) {
            addSection(flow, place);
        }
        return paginate(flow);
    }

private:
    void addSection(Flow& flow, std::size_t place) const
    {
        flow.startSection(place);
        addSectionHeading(flow, document_.sections[place]);
        addBlocks(flow, document_.sections[place].blocks, pictures_);
    }

    [[nodiscard]] Flow frontAt(double scale) const
    {
        Flow flow(body_);
        flow.setScale(scale);
        addTitle(flow, document_, logo_);
        if (!document_.sections.empty()) {
            addSection(flow, 0);
        }
        return flow;
    }

    /// The title and the first section, set tighter if that keeps them to one page.
    [[nodiscard]] Flow front() const
    {
        for (const double scale : {1.0, 0.95, 0.9, 0.86}) {
            if (Flow flow = frontAt(scale); flow.height() <= flow.pageHeight()) {
                return flow;
            }
        }
        return frontAt(1);
    }

    const doc::Document& document_;
    const DrawnPictures& pictures_;
    QSizeF body_;
    std::shared_ptr<const Logo> logo_;
};

std::vector<int> startsIn(const std::vector<Page>& pages)
{
    std::vector<int> starts;
    for (std::size_t page = 0; page < pages.size(); ++page) {
        starts.insert(starts.end(), pages[page].sections.size(), static_cast<int>(page));
    }
    return starts;
}

} // namespace

struct Pages::Content {
    QSizeF size;
    std::vector<Box> sheets;
    std::map<std::string, int, std::less<>> starts;
};

Pages::Pages(const doc::Document& document, const DrawnPictures& pictures)
{
    const Paper paper = paperOf(document);
    const PageSetter typesetter(document, pictures, paper.body.size());
    const std::vector<int> starts = startsIn(typesetter.pages(std::vector<int>(document.sections.size())));
    const std::vector<Page> pages = typesetter.pages(starts);

    Content content{.size = paper.size};
    content.sheets.reserve(pages.size());
    for (const Page& page : pages) {
        Box sheet =
            headAndFoot(document, paper, static_cast<int>(content.sheets.size()), static_cast<int>(pages.size()));
        sheet.place(page.body, paper.body.left(), paper.body.top());
        content.sheets.push_back(std::move(sheet));
    }
    for (std::size_t place = 0; place < starts.size(); ++place) {
        content.starts.emplace(document.sections[place].name, starts[place]);
    }
    content_ = std::make_shared<const Content>(std::move(content));
}

int Pages::count() const
{
    return static_cast<int>(content_->sheets.size());
}

QSizeF Pages::size() const
{
    return content_->size;
}

void Pages::paint(QPainter& painter, int page) const
{
    painter.save();
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    layout::paint(painter, content_->sheets.at(static_cast<std::size_t>(page)));
    painter.restore();
}

int Pages::pageOf(std::string_view section) const
{
    const auto found = content_->starts.find(section);
    return found == content_->starts.end() ? -1 : found->second;
}

} // namespace fg
