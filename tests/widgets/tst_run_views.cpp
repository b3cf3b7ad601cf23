#include "tests/support/keyboard.h"
#include "tests/support/rank_samples.h"
#include "tests/support/screen.h"
#include "widgets/kit/code_block.h"
#include "widgets/kit/look.h"
#include "widgets/kit/tabs.h"
#include "widgets/kit/wrapped_label.h"
#include "widgets/log/log_pane.h"
#include "widgets/models/traceback_model.h"
#include "widgets/pages/run_page.h"
#include "widgets/run/summary/mini_chart.h"

#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QScrollArea>
#include <QScrollBar>
#include <QTabBar>
#include <QTreeView>
#include <QVBoxLayout>

#include <cmath>
#include <set>

namespace {

std::string withMemory(int step) {
    return "loss=" + std::to_string(2 + noise(step)) + " gpu_mem=" + std::to_string(9000 + (step % 7)) + "MiB";
}

/// As WCAG defines it.
double contrastOf(std::uint32_t one, std::uint32_t other) {
    const auto luminance = [](const QColor& colour) {
        const auto linear = [](double level) {
            return level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4);
        };
        return (0.2126 * linear(colour.redF())) + (0.7152 * linear(colour.greenF())) +
               (0.0722 * linear(colour.blueF())) + 0.05;
    };
    const double ratio = luminance(QColor(one)) / luminance(QColor(other));
    return std::max(ratio, 1 / ratio);
}

struct WrappedText final : QLabel {
    WrappedText() : QLabel(QString("word ").repeated(200)) { setWordWrap(true); }
    int heightForWidth(int width) const override {
        widths.insert(width);
        return QLabel::heightForWidth(width);
    }
    mutable std::set<int> widths;
};

} // namespace

/// How the page of a run looks and answers, at the size that it has in the smallest window.
class RunViewsTest : public QObject {
    Q_OBJECT

    void show(const RunPtr& run, const char* view = "summary") {
        m_page->showRun(run);
        m_page->showView(view);
        settle();
    }
    template <typename Widget>
    Widget* find(const QString& name) {
        return findIn<Widget>(*m_page, name);
    }
    std::string textOf(const QString& label) { return find<QLabel>(label)->text().toStdString(); }
    /// A letter for each tab: empty, a finding, or neither.
    std::string tabStates() {
        std::string letters;
        for (int tab = 0; tab < std::ssize(RunPage::viewNames); ++tab)
            letters += std::string_view("-ef").at(static_cast<std::size_t>(find<Tabs>("Views")->state(tab)));
        return letters;
    }
    std::string unreachable() { return unreachableIn(*m_page, find<Tabs>("Views")->tabBar()); }

private Q_SLOTS:
    void initTestCase() {
        applyTheme(Theme::Light);
        m_oom = diagnosed("batch_size: 128\n" + steps(1, 300, withMemory) + traceback(oomError()));
        m_ranks = diagnosed(timedSteps(4, 1, 4, [](int) { return 9.5; }) + traceback("KeyError: 'x'", "[rank2]: "));
    }
    void init() {
        m_requests.showLine = [this](const RunPtr&, const std::string& file, std::int64_t line) {
            m_page->showLine(file, line);
        };
        m_page = std::make_unique<RunPage>(m_requests);
        m_page->resize(1020, 650);
        m_page->show();
        QVERIFY(QTest::qWaitForWindowActive(m_page.get()));
    }
    void cleanup() {
        settle();
        m_page.reset();
        Job::waitForAll();
    }

    void textCanBeReadInBothThemes() {
        for (const bool dark : {false, true}) {
            for (const Ink text : {Ink::Text, Ink::Muted, Ink::Accent, Ink::Good, Ink::Warning, Ink::Danger})
                for (const Ink ground : {Ink::Surface, Ink::Card, Ink::Inset})
                    QVERIFY(contrastOf(inkColour(text, dark), inkColour(ground, dark)) >= 4.5);
            QVERIFY(contrastOf(inkColour(Ink::OnAccent, dark), inkColour(Ink::Accent, dark)) >= 4.5);
        }
    }

    void aHiddenTabIsNotWrappedToFitTheWindow() {
        auto* tabs = new Tabs("Pages");
        auto* text = new WrappedText;
        tabs->add(new QLabel("shown"), Icon::Log, "Shown");
        tabs->add(text, Icon::Log, "Hidden");
        QWidget window;
        (new QVBoxLayout(&window))->addWidget(tabs);
        window.show();
        settle();
        text->widths.clear();
        window.resize(window.width() + 100, window.height());
        settle();
        QVERIFY(std::ranges::none_of(text->widths, [&](int width) { return width > tabs->width() - 50; }));
    }

    void aLabelsRememberedHeightFollowsEveryChange() {
        const QString sentence = "The job ran out of memory on its first step. ";
        const std::vector<std::function<void(QLabel&)>> changes{
            [&](QLabel& label) { label.setText(sentence.repeated(4)); },
            [](QLabel& label) { label.setFont(QFont(label.font().family(), 30)); },
            [](QLabel& label) { label.setContentsMargins(20, 9, 20, 9); },
            [](QLabel& label) { label.setMargin(12); },
            [](QLabel& label) { label.setIndent(60); },
            [](QLabel& label) { label.setWordWrap(false); }};
        WrappedLabel remembering;
        QLabel plain;
        plain.setWordWrap(true);
        for (const auto& change : changes) {
            const int before = remembering.heightForWidth(300);
            change(remembering);
            change(plain);
            QVERIFY(remembering.heightForWidth(300) != before);
            for (const int width : {300, 700, 300})
                CHECK_EQUAL(remembering.heightForWidth(width), plain.heightForWidth(width));
        }
    }

    void theFirstFixIsOnTheFirstScreenAndTheOthersAreFolded() {
        show(m_oom);
        CHECK_EQUAL(textOf("Reached"), "step 300");
        CHECK_EQUAL(textOf("Batch size"), "128");
        const QWidget* title = find<QLabel>("Title of the first fix");
        QVERIFY(title->mapTo(m_page.get(), title->rect().bottomLeft()).y() < m_page->height() - 100);
        QVERIFY(find<QScrollArea>("Diagnosis")->horizontalScrollBar()->maximum() == 0);
        CHECK_EQUAL(m_page->findChildren<QAbstractButton*>("Worked").size(), 1);
        const QString second = "2. " + qs(m_oom->diagnoses.at(0).fixes.at(1).title).remove('`');
        QTest::keyClick(find<QAbstractButton>(second), Qt::Key_Return);
        CHECK_EQUAL(m_page->findChildren<QAbstractButton*>("Worked").size(), 2);
    }

    void theStripMarksTheFailureAndLeadsToItsView() {
        show(m_oom);
        for (const char* name : {"Chart of loss", "Chart of GPU memory"})
            QVERIFY(std::abs(find<MiniChart>(name)->contents().failureAt.value() - 300) <= 1);
        QTest::keyClick(find<MiniChart>("Chart of GPU memory"), Qt::Key_Return);
        CHECK_EQUAL(find<Tabs>("Views")->currentIndex(), 2);
    }

    void memoryThatWasReadOnceIsABarAndNoPlot() {
        show(diagnosed(steps(1, 30) + "step=31 loss=2 max_memory_allocated=2048MiB\n"), "memory");
        CHECK_HAS(find<QWidget>("Memory readings")->accessibleDescription().toStdString(), "2.00 GiB");
        QVERIFY(visibleIn(*m_page, "Plot") == nullptr);
    }

    void withoutMemoryOverTimeTheStripHasTheRefusedRequest() {
        show(diagnosed(steps(1, 30) + traceback(oomError())));
        QVERIFY(visibleIn(*m_page, "GPU memory when it ran out") != nullptr);
    }

    void theKeyFactsAreThoseOfTheLaunchOnShow() {
        const auto launch = [](int batch, int mebibytes, int last) {
            return "nohup: ignoring input\nNamespace(batch_size=" + std::to_string(batch) + ", lr=0.1)\n" +
                   steps(1, last, [=](int step) {
                       return "loss=" + std::to_string(2 + noise(step)) + " gpu_mem=" + std::to_string(mebibytes) +
                              "MiB";
                   });
        };
        const RunPtr run = diagnosed(launch(64, 20'480, 30) + traceback(oomError()) + launch(8, 4096, 50));
        CHECK_EQUAL(run->attempts.size(), 2U);
        show(run);
        QVERIFY(textOf("Peak GPU memory").starts_with("4"));
        CHECK_EQUAL(textOf("Reached"), "step 50");
    }

    void aHealthyRunShowsItsBestValueAndItsPace() {
        const auto line = [](int step) {
            return "2024-06-13 10:" + std::to_string(10 + step) + ":00 INFO step=" + std::to_string(step) +
                   " loss=" + std::to_string(3 - (step / 20.0)) +
                   " val_loss=" + std::to_string(2.5 + (std::abs(step - 26) / 100.0)) + "\n";
        };
        std::string log;
        for (int step = 1; step <= 31; ++step)
            log += line(step);
        show(diagnosed(log + "Training complete\n"));
        CHECK_EQUAL(textOf("Started"), "13 Jun 2024, 10:11");
        CHECK_EQUAL(textOf("Ran for"), "30 min");
        CHECK_EQUAL(textOf("Best val_loss"), "2.5 at step 26");
        CHECK_EQUAL(textOf("Average pace"), "60 s per step");
        const MiniChart::Contents& chart = find<MiniChart>("Chart of loss")->contents();
        QVERIFY(chart.lines.size() == 2 && chart.best.value().x == 26 && !chart.failureAt);
        CHECK_EQUAL(tabStates(), "-ee--ee");
    }

    void tabsSayWhatTheyHoldBeforeTheyAreBuilt() {
        show(m_oom);
        CHECK_EQUAL(tabStates(), "-ff---e");
        QVERIFY(m_page->findChild<QWidget*>("Tracebacks") == nullptr);
        QVERIFY(m_page->findChild<QWidget*>("Log lines") == nullptr);
    }

    void aCommandIsShownWholeAtAnyWidth() {
        const CodeBlock block("Command", std::string(400, 'x'));
        QVERIFY(block.heightForWidth(200) > 2 * block.heightForWidth(1000));
        CHECK_EQUAL(block.toPlainText().toStdString(), std::string(400, 'x'));
    }

    void causesAreNestedAndALongMessageOpensInPlace() {
        show(diagnosed(traceback("KeyError: 'inner'") +
                       "\nThe above exception was the direct cause of the following exception:\n\n" +
                       traceback("RuntimeError: " + std::string(1500, 'x'))),
             "traceback");
        auto* tree = find<QTreeView>("Tracebacks");
        const QAbstractItemModel& rows = *tree->model();
        const QModelIndex outer = rows.index(0, 0, rows.index(0, 0));
        const QModelIndex inner = rows.index(rows.rowCount(outer) - 1, 0, outer);
        CHECK_EQUAL(inner.data().toString().toStdString(), "KeyError");
        CHECK_EQUAL(TreeModel::keyOf<TracebackModel::Item>(inner).lead.toStdString(), "caused by");

        const QModelIndex message = rows.index(0, 0, outer);
        const int folded = tree->visualRect(message).height();
        tree->setCurrentIndex(message);
        QTest::keyClick(tree, Qt::Key_Return);
        settle();
        QVERIFY(tree->visualRect(message).height() > 2 * folded);
        find<QAbstractButton>("Copy traceback")->click();
        CHECK_HAS(QApplication::clipboard()->text().toStdString(), "KeyError: 'inner'");
    }

    void aRankLeadsToItsOwnLines() {
        show(m_ranks, "ranks");
        CHECK_EQUAL(tabStates().back(), 'f');
        find<QAbstractButton>("Show only its lines")->click();
        settle();
        const std::vector<LineCache::Line> lines = find<LogPane>("Log lines")->linesOnScreen();
        QVERIFY(lines.size() > 4);
        for (const LineCache::Line& line : lines)
            QVERIFY(line->kind != LogRow::Kind::Line || line->rank == 2);
    }

    void tabReachesEveryControlOfEveryView() {
        for (const RunPtr& run : {m_oom, m_ranks})
            for (const char* view : RunPage::viewNames) {
                auto other = std::make_shared<Run>(*run);
                other->entry.id = m_page->run() ? m_page->run()->entry.id + 1 : 1;
                show(other, view);
                CHECK_EQUAL(view + unreachable(), view);
            }
    }

    void tabGoesThroughTheSummaryInTheOrderOfReading() {
        show(m_oom);
        find<MiniChart>("Chart of loss")->setFocus();
        QStringList names;
        for (int press = 0; press < 60 && !names.contains("Copy for an assistant"); ++press) {
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
            names << QApplication::focusWidget()->objectName();
        }
        CHECK_EQUAL(names.front().toStdString(), "Chart of GPU memory");
        QVERIFY(names.indexOf("Worked") > 0 && names.indexOf("Worked") < names.indexOf("Evidence"));
        CHECK_EQUAL(names.back().toStdString(), "Copy for an assistant");
    }

private:
    RunPtr m_oom;
    RunPtr m_ranks;
    Requests m_requests;
    std::unique_ptr<RunPage> m_page;
};

QTEST_MAIN(RunViewsTest)
#include "tst_run_views.moc"
