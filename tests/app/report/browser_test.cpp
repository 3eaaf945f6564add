#include "app/report/formats.h"
#include "tests/app/report/browser.h"
#include "tests/app/report/every_block.h"

#include <QFile>
#include <QStandardPaths>
#include <QTest>

using namespace fg;

class BrowserTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        const QString chromium = QStandardPaths::findExecutable("chromium");
        if (chromium.isEmpty() && qgetenv("CI") != "true") {
            QSKIP("Chromium is not installed.");
        }
        QVERIFY(!chromium.isEmpty());
        const doc::Document document = made_up::documentWith(made_up::markupName);
        QFile file(page_);
        QVERIFY(file.open(QIODevice::WriteOnly));
        file.write(htmlOf(document, made_up::drawAll(document)));
        browser_.emplace(chromium);
    }

    /// The escaping must be enough, also where a mail program has dropped the page's policy.
    void namesStayTextAndNothingIsFetched()
    {
        for (const bool withoutPolicy : {true, false}) {
            browser_->call("Page.setBypassCSP", {{"enabled", withoutPolicy}});
            browser_->open(page_, 1366);
            QCOMPARE(browser_->valueOf("document.querySelector('h1').innerText").toString().toStdString(),
                     made_up::markupName);
            QCOMPARE(browser_->valueOf("typeof window.ran").toString(), "undefined");
            QVERIFY(browser_->valueOf("document.querySelector('.logo').naturalWidth").toInt() > 0);
            QStringList requests;
            for (const QJsonValue& event : browser_->eventsOf("Network.requestWillBeSent")) {
                requests << event["request"]["url"].toString();
            }
            requests.removeIf([](const QString& url) { return url.startsWith("data:"); });
            QCOMPARE(requests, QStringList{QUrl::fromLocalFile(page_).toString(QUrl::FullyEncoded)});
            QCOMPARE(browser_->eventsOf("Runtime.exceptionThrown"), {});
            QCOMPARE(browser_->eventsOf("Log.entryAdded"), {});
        }
    }

    void policyStopsAnyOtherScript()
    {
        browser_->open(page_, 1366);
        const QJsonValue ran = browser_->valueOf("const added = document.createElement('script');"
                                                 "added.text = 'window.ran = 1';"
                                                 "document.body.append(added); typeof window.ran");
        QCOMPARE(ran.toString(), "undefined");
    }

    void hoveringAboveAYearShowsItsValues()
    {
        browser_->open(page_, 1366);
        const QJsonValue label = browser_->valueOf(
            "const label = [...document.querySelectorAll('text')].find((text) => text.textContent == 'year 3');"
            "label.scrollIntoView({block: 'center'}); label.getBoundingClientRect().toJSON()");
        const auto moveTo = [&](double x, double y) {
            browser_->call("Input.dispatchMouseEvent", {{"type", "mouseMoved"}, {"x", x}, {"y", y}});
        };
        moveTo(label["x"].toDouble() + 10, label["y"].toDouble() - 60);
        QTRY_COMPARE(readout(), "year 3 Converged 3,000,000 USD Disaggregated 2,700,000 USD");
        moveTo(1, 1);
        QTRY_COMPARE(readout(), "");
    }

    void arrowKeysReadValuesAndNamesAsText()
    {
        browser_->open(page_, 1366);
        browser_->valueOf("document.querySelectorAll('.plot')[1].focus()");
        for (int press = 0; press < 3; ++press) {
            browser_->call("Input.dispatchKeyEvent", {{"type", "keyDown"}, {"key", "ArrowRight"}});
        }
        QCOMPARE(readout().toStdString(), "p99 " + made_up::markupName + " 1.00 ms Array B 2.00 ms");
    }

    void onAPhoneOnlyTablesAndPicturesScrollSideways()
    {
        browser_->open(page_, 360);
        QVERIFY(browser_->valueOf("document.documentElement.scrollWidth").toInt(1000) <= 360);
        QVERIFY(browser_->valueOf("document.querySelector('.table .scrolls').scrollWidth").toInt() > 360);
    }

    void cleanupTestCase() { browser_.reset(); }

private:
    QString readout()
    {
        return browser_->valueOf("document.querySelector('.readout').innerText").toString().simplified();
    }

    QTemporaryDir folder_;
    QString page_ = folder_.filePath("report.html");
    std::optional<Browser> browser_;
};

QTEST_MAIN(BrowserTest)
#include "browser_test.moc"
