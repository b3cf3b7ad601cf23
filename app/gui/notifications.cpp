#include "app/gui/notifications.h"

#include "core/base/strings.h"
#include "widgets/kit/look.h"

#include <QDBusMessage>

namespace runsleuth {

namespace {

/// About what a notification has room for.
constexpr std::size_t longestBody = 300;
constexpr int desktopsOwnTimeout = -1;

} // namespace

void notifyDesktop(const WatchEvent& event, const QDBusConnection& bus) {
    QDBusMessage message = QDBusMessage::createMethodCall(
        "org.freedesktop.Notifications", "/org/freedesktop/Notifications", "org.freedesktop.Notifications", "Notify");
    // The title is plain text, but the body may be read as markup.
    const QString title = qs(event.run.name + ": " + nameOf(event.kind)).simplified();
    const QString body = qs(shorten(event.verdict, longestBody)).toHtmlEscaped();
    message.setArguments({QString("runsleuth"), 0U, QString("runsleuth"), title, body, QStringList(),
                          QVariantMap{{"desktop-entry", "runsleuth"}}, desktopsOwnTimeout});
    bus.send(message);
}

} // namespace runsleuth
