#include "app/window/parts/controls.h"
#include "app/window/parts/file_dialogs.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "app/window/terms/term_field.h"
#include "app/window/work/term_book.h"
#include "core/terms/image.h"

#include <QBuffer>
#include <QImageReader>
#include <QPointer>

namespace fg {
namespace {

constexpr QSize previewSize(150, 44);

/// Null for what Qt cannot read.
QImage previewOf(const std::string& value, double pixelRatio)
{
    QByteArray bytes = QByteArray::fromBase64(QByteArray::fromStdString(value.substr(value.find(',') + 1)));
    QBuffer buffer(&bytes);
    QImageReader reader(&buffer);
    reader.setScaledSize(reader.size().scaled(previewSize * pixelRatio, Qt::KeepAspectRatio).expandedTo({1, 1}));
    QImage image = reader.read();
    image.setDevicePixelRatio(pixelRatio);
    return image;
}

class ImageField : public TermField {
public:
    ImageField(TermBook& book, const TermKey& key) : TermField(book, key)
    {
        // As on paper, whatever the theme.
        preview_->setStyleSheet("background: white; border-radius: 4px; padding: 4px;");
        QHBoxLayout* buttons = makeRow(6);
        buttons->addWidget(choose_);
        buttons->addWidget(remove_);
        buttons->addStretch();
        QVBoxLayout* column = makeColumn(4, this);
        column->addWidget(preview_, 0, Qt::AlignLeft);
        column->addLayout(buttons);
        column->addWidget(refusal_);
        preview_->hide();
        refusal_->hide();
        setFocusProxy(choose_);
        const QString label = qtText(key.label);
        preview_->setAccessibleName(label + ", as chosen");
        choose_->setAccessibleName("Choose the " + label.toLower());
        remove_->setAccessibleName("Remove the " + label.toLower());

        connect(choose_, &QPushButton::clicked, this, [this] {
            chooseImage(*window(), [self = QPointer(this)](const std::filesystem::path& file) {
                if (self != nullptr) {
                    self->read(file);
                }
            });
        });
        connect(remove_, &QPushButton::clicked, this, [this] {
            refusal_->hide();
            choose({});
        });
        connect(&book, &TermBook::left, &reader_, &Background::cancel);
        connect(&reader_, &Background::failed, this,
                [this](const QString& message) { showText(*refusal_, "✕ " + capitalised(message)); });
    }

    [[nodiscard]] QString aside() const override { return description_; }

    void follow() override
    {
        const std::string text = book().typed(place()).text(key().name);
        choose_->setEnabled(book().obstacle().empty());
        remove_->setEnabled(book().obstacle().empty());
        remove_->setHidden(text.empty());
        if (text == shown_) {
            return;
        }
        shown_ = text;
        try {
            description_ = text.empty() ? QString() : qtText(describeImage(text));
        } catch (const BadInput& error) {
            description_ = qtText(error.what());
        }
        painter_.request([text, ratio = devicePixelRatioF()] { return previewOf(text, ratio); },
                         [this](const QImage& image) {
                             preview_->setPixmap(QPixmap::fromImage(image));
                             preview_->setHidden(image.isNull());
                         });
    }

private:
    void read(const std::filesystem::path& file)
    {
        reader_.request([file] { return readImageValue(file); },
                        [this](const std::string& text) {
                            refusal_->hide();
                            choose(qtText(text));
                        });
    }

    QLabel* preview_ = new QLabel;
    QPushButton* choose_ = makeButton("smallButton", "Choose a file…");
    QPushButton* remove_ = makeButton("link", "Remove");
    QLabel* refusal_ = new Paragraph("small", Tone::Bad);
    std::string shown_;
    QString description_;
    Background reader_;
    Background painter_;
};

} // namespace

TermField* makeImageField(TermBook& book, const TermKey& key)
{
    return new ImageField(book, key);
}

} // namespace fg
