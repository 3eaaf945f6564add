#include "app/window/report/typesetter.h"

namespace fg {

Typesetter::Typesetter()
{
    connect(&worker_, &Background::failed, this, &Typesetter::failed);
    connect(&turn_, &QTimer::timeout, this, &Typesetter::drawNext);
}

Typesetter::~Typesetter()
{
    stop_.request_stop();
}

void Typesetter::cancel()
{
    stop_.request_stop();
    stop_ = {};
    worker_.cancel();
    turn_.stop();
}

void Typesetter::start(const std::filesystem::path& evaluation, const ReportOptions& options)
{
    cancel();
    worker_.request([=, stop = stop_.get_token()] { return composeReport(evaluation, options, stop); },
                    [this](doc::Document document) {
                        proof_ = std::make_shared<Proof>(Proof{.document = std::move(document)});
                        undrawn_ = picturesIn(proof_->document);
                        turn_.start();
                    });
}

void Typesetter::drawNext()
{
    if (!undrawn_.empty()) {
        try {
            proof_->pictures[undrawn_.back()] = draw(*undrawn_.back());
            undrawn_.pop_back();
        } catch (const std::exception& error) {
            cancel();
            emit failed(QString::fromUtf8(error.what()));
        }
        return;
    }
    turn_.stop();
    const std::shared_ptr<const Proof> proof = std::move(proof_);
    worker_.request([proof] { return Pages(proof->document, proof->pictures); },
                    [this, proof](const Pages& pages) { emit finished(proof, pages); });
}

} // namespace fg
