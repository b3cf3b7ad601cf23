#include "../assistant/stand_in.h"
#include "window_driver.h"

#include <QClipboard>
#include <QPlainTextEdit>

namespace {

constexpr const char* answer = R"({"cause": "user-code", "summary": "<b>A typo</b>",
    "evidence": [{"file": "train.log", "line": 4, "text": "reading /home/<user-1>/data"}],
    "fixes": [{"title": "Mend it", "how": "Set `warp_drive=1`."}]})";

} // namespace

/// The second opinion, in the real window.
class WindowOpinionTest : public QObject, WindowDriver {
    Q_OBJECT

    void openFailure(const std::string& error) {
        m_box->write("job/train.log", steps(1, 3) + "reading /home/annlee/data\n" + traceback(error));
        openByDialog("job");
    }
    void prepareToAsk(const StandIn& server) {
        openFailure("QuuxError: boom");
        click("Ask your model…");
        QVERIFY(!find<QAbstractButton>("Send")->isEnabled());
        find<QLineEdit>("URL")->setText(qs(server.url()));
        find<QLineEdit>("Model")->setText("tiny");
    }
    int heightOf(const QString& name) { return find<QWidget>(name)->mapTo(m_window.get(), QPoint()).y(); }

private Q_SLOTS:
    void init() { start(); }
    void cleanup() {
        closeWindow();
        QSettings().remove("assistant");
    }

    void theOfferComesFirstOnlyWhereWeAreUnsure() {
        openFailure("QuuxError: boom");
        QVERIFY(shows("Offer") && heightOf("Second opinion") < heightOf("Evidence"));
        openFailure(oomError());
        QVERIFY(!shows("Offer") && heightOf("Second opinion") > heightOf("Evidence"));
    }

    void theCopyIsTheBrief() {
        openFailure("QuuxError: boom");
        click("Copy for an assistant");
        CHECK_EQUAL(QApplication::clipboard()->text().toStdString(), m_box->run({"brief", "job"}).out);
    }

    void itSendsWhatItShowsAndOnlyWhenTold() {
        const StandIn server({StandIn::saying(answer)});
        prepareToAsk(server);
        CHECK_HAS(textOf("Destination"), server.url() + "/v1/chat/completions, for tiny");
        const std::string shown = find<QPlainTextEdit>("Question")->toPlainText().toStdString();
        CHECK_LACKS(shown, "annlee");
        CHECK_EQUAL(server.requests().size(), 0U);
        click("Send");
        const nlohmann::json sent = server.bodyOf(0)["messages"];
        CHECK_EQUAL(sent[0]["content"].get<std::string>() + "\n" + sent[1]["content"].get<std::string>(), shown);

        QVERIFY(!shows("Ask"));
        CHECK_HAS(textOf("Model"), "From tiny");
        CHECK_EQUAL(textOf("Opinion"), "<b>A typo</b>");
        QCOMPARE(find<QLabel>("Opinion")->textFormat(), Qt::PlainText);
        CHECK_HAS(textOf("Doubt"), "warp_drive: no such setting");
        CHECK_HAS(textOf("Citation"), "has this line");
        findIn<QAbstractButton>(*find<QWidget>("Second opinion"), "Worked")->click();
        settle();
        CHECK_EQUAL(workspace().run()->diagnoses.front().fixes.front().title, "Mend it");
    }

    void aFaultOrACancelLeavesTheDialogReady() {
        const StandIn server({{.status = 429}, {.status = 0}});
        prepareToAsk(server);
        click("Send");
        CHECK_HAS(textOf("Trouble"), "rate limit");
        find<QAbstractButton>("Send")->click();
        QTRY_VERIFY_WITH_TIMEOUT(server.requests().size() == 2, 200'000);
        click("Cancel");
        CHECK_HAS(textOf("Trouble"), "Cancelled");
        QVERIFY(find<QAbstractButton>("Send")->isEnabled() && !workspace().run()->opinion);
    }
};

QTEST_MAIN(WindowOpinionTest)
#include "tst_window_opinion.moc"
