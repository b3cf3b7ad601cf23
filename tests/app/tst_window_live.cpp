#include "app/gui/notifications.h"
#include "tests/support/timeline.h"
#include "window_driver.h"

#include <QDBusMessage>
#include <QDBusVirtualObject>

namespace {

/// Stands in for the desktop's notification service.
class Desktop final : public QDBusVirtualObject {
public:
    [[nodiscard]] QString introspect(const QString& /*path*/) const override { return {}; }
    bool handleMessage(const QDBusMessage& message, const QDBusConnection& /*bus*/) override {
        const std::scoped_lock lock(m_mutex);
        m_last = message;
        return true;
    }
    QDBusMessage last() {
        const std::scoped_lock lock(m_mutex);
        return m_last;
    }

private:
    std::mutex m_mutex;
    QDBusMessage m_last;
};

} // namespace

/// Runs that are alive, in the real window.
class WindowLiveTest : public QObject, WindowDriver {
    Q_OBJECT

private Q_SLOTS:
    void init() { start(); }
    void cleanup() { closeWindow(); }

    void aRunShowsHowItStands() {
        m_box->write("job/train.log", "max_steps: 400\n" + steps(1, 100, [](int) { return "loss=2.0 step_time=2s"; }));
        openByDialog("job");
        CHECK_HAS(textOf("Activity"), "Last write");
        CHECK_HAS(textOf("Activity"), "2 s per step");
        CHECK_HAS(textOf("Activity"), "Expected finish");
        CHECK_HAS(captionOfFirstRun(), "running");
        m_box->append("job/train.log", "Training complete\n");
        QTRY_VERIFY_WITH_TIMEOUT(!shows("Activity") && contains(captionOfFirstRun(), "completed"), 60'000);

        writeAt(*m_box, "dead/train.log", steps(1, 5), 0);
        openByDialog("dead");
        CHECK_HAS(textOf("Activity"), "runsleuth record");
        CHECK_HAS(captionOfFirstRun(), "stopped");
    }

    void aRunThatIsNotOnShowIsWatchedToo() {
        std::vector<WatchEvent> events;
        workspace().onEvent = [&](const WatchEvent& event) { events.push_back(event); };
        m_box->write("job/train.log", steps(1, 5));
        m_box->write("other/train.log", traceback("KeyError: 'x'"));
        openByDialog("job");
        openByDialog("other");
        m_box->append("job/train.log", traceback(oomError()));
        QTRY_VERIFY_WITH_TIMEOUT(!events.empty(), 60'000);
        CHECK_EQUAL(events.size(), 1U);
        CHECK_EQUAL(events[0].run.name + " " + nameOf(events[0].kind) + " " + events[0].run.cause,
                    "job failed gpu-oom");
        CHECK_EQUAL(workspace().run()->entry.name, "other");
    }

    void theDesktopIsToldInPlainText() {
        const QString address = qs("unix:path=" + m_box->path("bus"));
        m_box->write("bus.conf", "<busconfig><listen>" + address.toStdString() +
                                     "</listen><policy context='default'><allow own='*'/><allow send_destination='*'/>"
                                     "<allow receive_sender='*'/></policy></busconfig>");
        QProcess daemon;
        daemon.start("dbus-daemon", {"--nofork", "--print-address", qs("--config-file=" + m_box->path("bus.conf"))});
        QVERIFY(daemon.waitForReadyRead());
        Desktop desktop;
        QDBusConnection service = QDBusConnection::connectToBus(address, "desktop");
        QVERIFY(service.registerService("org.freedesktop.Notifications"));
        QVERIFY(service.registerVirtualObject("/org/freedesktop/Notifications", &desktop));
        notifyDesktop({.kind = WatchEvent::Kind::Stalled, .run = {.name = "exp"}, .verdict = "<img src=x> & more"},
                      QDBusConnection::connectToBus(address, "window"));
        QTRY_VERIFY_WITH_TIMEOUT(desktop.last().member() == "Notify", 60'000);
        QCOMPARE(desktop.last().signature(), "susssasa{sv}i");
        QCOMPARE(desktop.last().arguments().at(3).toString(), "exp: stalled");
        QCOMPARE(desktop.last().arguments().at(4).toString(), "&lt;img src=x&gt; &amp; more");
        service.unregisterObject("/org/freedesktop/Notifications");
        daemon.terminate();
        daemon.waitForFinished();
    }

private:
    std::string captionOfFirstRun() {
        return find<QAbstractItemView>("Runs")->model()->index(0, 0).data().toString().toStdString();
    }
};

QTEST_MAIN(WindowLiveTest)
#include "tst_window_live.moc"
