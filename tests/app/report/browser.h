#pragma once

#include <QJsonDocument>
#include <QJsonObject>
#include <QMultiMap>
#include <QProcess>
#include <QTemporaryDir>
#include <QUrl>

#include <stdexcept>

namespace fg {

/// One tab of a headless Chromium that can reach no host, driven over its debugging pipe.
class Browser {
public:
    explicit Browser(const QString& program)
    {
        // Its sandbox does not start as root or in most containers. The pipe is descriptors 3 and 4.
        process_.start("/bin/sh", {"-c", "exec \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1", "sh", program,
                                   "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                                   "--no-first-run", "--disable-background-networking", "--disable-component-update",
                                   "--disable-extensions", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND",
                                   "--remote-debugging-pipe", "--user-data-dir=" + profile_.path(), "about:blank"});
        const QJsonValue tab = call("Target.createTarget", {{"url", "about:blank"}}).value("targetId");
        session_ = call("Target.attachToTarget", {{"targetId", tab}, {"flatten", true}}).value("sessionId").toString();
        for (const char* domain : {"Page.enable", "Network.enable", "Log.enable", "Runtime.enable"}) {
            call(domain);
        }
    }

    ~Browser()
    {
        // It ends when its pipe does.
        process_.closeWriteChannel();
        process_.waitForFinished();
    }

    QJsonObject call(const QString& method, const QJsonObject& parameters = {})
    {
        QJsonObject message{{"id", ++calls_}, {"method", method}, {"params", parameters}};
        if (!session_.isEmpty()) {
            message["sessionId"] = session_;
        }
        process_.write(QJsonDocument(message).toJson(QJsonDocument::Compact) + '\0');
        QJsonObject answer;
        while (answer.value("id").toInt() != calls_) {
            answer = next();
        }
        if (answer.contains("error")) {
            throw std::runtime_error(QJsonDocument(answer).toJson().toStdString());
        }
        return answer.value("result").toObject();
    }

    void open(const QString& file, int width)
    {
        call("Emulation.setDeviceMetricsOverride",
             {{"width", width}, {"height", 768}, {"deviceScaleFactor", 1}, {"mobile", false}});
        events_.clear();
        call("Page.navigate", {{"url", QUrl::fromLocalFile(file).toString(QUrl::FullyEncoded)}});
        while (eventsOf("Page.loadEventFired").isEmpty()) {
            next();
        }
    }

    QJsonValue valueOf(const QString& expression)
    {
        return call("Runtime.evaluate", {{"expression", expression}, {"returnByValue", true}}).value("result")["value"];
    }

    /// The parameters of each, since the page was opened.
    [[nodiscard]] QList<QJsonValue> eventsOf(const QString& method) const { return events_.values(method); }

private:
    QJsonObject next()
    {
        while (!received_.contains('\0')) {
            if (process_.bytesAvailable() == 0 && !process_.waitForReadyRead(120'000)) {
                throw std::runtime_error("Chromium does not answer");
            }
            received_ += process_.readAll();
        }
        const qsizetype end = received_.indexOf('\0');
        QJsonObject message = QJsonDocument::fromJson(received_.left(end)).object();
        received_.remove(0, end + 1);
        events_.insert(message.value("method").toString(), message.value("params"));
        return message;
    }

    QTemporaryDir profile_;
    QProcess process_;
    QByteArray received_;
    QString session_;
    int calls_ = 0;
    QMultiMap<QString, QJsonValue> events_;
};

} // namespace fg
