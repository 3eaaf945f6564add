#include "app/window/work/example.h"

#include "app/window/parts/text.h"
#include "core/measure/error.h"
#include "core/measure/hash.h"
#include "core/measure/whole_file.h"

#include <QDir>
#include <QStandardPaths>

/// Nothing else draws a static library's resources into the program, and the macro works in no namespace.
static void linkExample() // NOLINT(misc-use-anonymous-namespace)
{
    Q_INIT_RESOURCE(example);
}

namespace fg {

std::filesystem::path exampleCopy()
{
    linkExample();
    QFile original(":/example.feedgauge");
    original.open(QIODevice::ReadOnly);
    const QByteArray bytes = original.readAll();
    // A later version's example gets a folder of its own, so it neither hides behind an old copy nor replaces it.
    const QString folder = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
                           "/feedgauge/example-" + qtText(hashText(bytes.toStdString()).substr(0, 8));
    const QString copy = folder + "/example.feedgauge";
    if (!QFile::exists(copy)) {
        QDir().mkpath(folder);
        if (const int cause = writeWholeFile(pathOf(copy), bytes.toStdString()); cause != 0) {
            throw Error(QString("cannot copy the example to %1: %2. Make room there, or set XDG_DATA_HOME to a folder "
                                "that you can write to.")
                            .arg(folder, qtText(systemMessage(cause)))
                            .toStdString());
        }
    }
    return pathOf(copy);
}

} // namespace fg
