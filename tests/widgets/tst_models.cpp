#include "core/base/paths.h"
#include "core/library/ranks.h"
#include "core/series/compare.h"
#include "tests/support/check.h"
#include "widgets/browser/picker.h"
#include "widgets/models/allocation_model.h"
#include "widgets/models/environment_model.h"
#include "widgets/models/launch_model.h"
#include "widgets/models/rank_model.h"
#include "widgets/models/run_list_model.h"
#include "widgets/models/table_model.h"
#include "widgets/models/traceback_model.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QSignalSpy>

namespace {

/// A model that Qt's tester watches through every change.
template <typename Model>
struct Tested {
    template <typename... Arguments>
    explicit Tested(Arguments... arguments) : model(arguments...) {}
    Model* operator->() { return &model; }

    Model model;
    QAbstractItemModelTester tester{&model};
};

/// The first column as indented text, with `[x]` for a tick.
std::string outlineOf(const QAbstractItemModel& model, const QModelIndex& parent = {}, const std::string& indent = {}) {
    std::string text;
    for (int row = 0; row < model.rowCount(parent); ++row) {
        const QModelIndex index = model.index(row, 0, parent);
        text += indent + (index.data(Qt::CheckStateRole).toInt() == Qt::Checked ? "[x] " : "") +
                index.data().toString().toStdString() + "\n" + outlineOf(model, index, indent + "  ");
    }
    return text;
}

QModelIndex rowNamed(const QAbstractItemModel& model, const QString& name) {
    return model.match(model.index(0, 0, {}), Qt::DisplayRole, name, 1, Qt::MatchRecursive).value(0);
}

} // namespace

class ModelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aTableChangesItsColumnsAndKeepsTextAsText() {
        Tested<TableModel> table;
        table->setTable({{"A", "B", "C"}, {"1", "2", "3"}});
        table->setTable({{"Name", "Value"}, {"first", "x"}, {"second", "<img src=x> and enough to need a tooltip"}});
        CHECK_EQUAL(outlineOf(table.model), "first\nsecond\n");
        CHECK_EQUAL(table->columnCount({}), 2);
        CHECK_EQUAL(TreeModel::keyOf<int>(table->index(1, 1, {})), 1);
        CHECK_HAS(table->index(1, 1, {}).data(Qt::ToolTipRole).toString().toStdString(), "&#60;img");
    }

    void aLikelyCulpritIsBoldAndWhatIsUnchangedIsGrey() {
        const Comparison pair = compare(diagnosed("batch_size: 16\nseed: 1\n" + steps(1, 40) + "Training complete\n"),
                                        diagnosed("batch_size: 128\nseed: 1\n" + traceback(oomError())));
        Tested<DifferenceModel> table;
        table->setDifferences({pair.differences.at(0), pair.unchanged.at(0)});
        QVERIFY(rowNamed(table.model, "batch_size").data(Qt::FontRole).value<QFont>().bold());
        QVERIFY(table->index(1, 0, {}).data(Qt::ForegroundRole).isValid());
    }

    void libraryFramesAreFolded() {
        const auto frame = [](const std::string& file, const std::string& function) {
            return "  File \"" + file + "\", line 3, in " + function + "\n    call()\n";
        };
        const std::string torch = "/env/lib/python3.11/site-packages/torch/nn/";
        Tested<TracebackModel> tree;
        tree->setGroups(diagnosed("Traceback (most recent call last):\n" + frame("/job/train.py", "main") +
                                  frame(torch + "a.py", "outer") + frame(torch + "b.py", "inner") +
                                  frame(torch + "c.py", "raises") + "ValueError: no\n")
                            ->tracebacks);
        const QModelIndex exception = tree->index(0, 0, tree->index(0, 0, {}));
        CHECK_EQUAL(exception.data().toString().toStdString(), "ValueError");
        QVERIFY(TreeModel::keyOf<TracebackModel::Item>(exception).standsOut);
        CHECK_HAS(outlineOf(tree.model, exception), "no\ntrain.py:3 in main\n  call()\n  /job/train.py\n2 frames");
        const QModelIndex fold = tree->index(2, 0, exception);
        CHECK_EQUAL(fold.data().toString().toStdString(), "2 frames in torch");
        QVERIFY(exception.data(startsExpandedRole).toBool() && !fold.data(startsExpandedRole).toBool());
        CHECK_EQUAL(TreeModel::keyOf<TracebackModel::Item>(tree->index(1, 0, fold)).line.number, 6);
    }

    void aSettingKnowsItsLine() {
        Tested<EnvironmentModel> tree;
        const RunPtr run = diagnosed("starting\nbatch_size: 16\n" + steps(1, 3));
        tree->setSettings(*run);
        CHECK_HAS(outlineOf(tree.model), "Settings (1)\n  batch_size\n");
        CHECK_EQUAL(TreeModel::keyOf<Viewpoint::Line>(rowNamed(tree.model, "batch_size")).number, 2);
        tree->setSurroundings(*run);
        CHECK_HAS(outlineOf(tree.model), "Packages (0)\nFiles (1)\n  train.log\n");
        CHECK_EQUAL(TreeModel::keyOf<Viewpoint::Line>(rowNamed(tree.model, "train.log")).number, 0);
    }

    void filesAreNamedByWhatTellsThemApart() {
        Run run;
        for (const char* path : {"logs/rank0/out.log", "logs/rank1/out.log", "wandb/run-1/files/config.yaml"})
            run.files.emplace_back().path = path;
        Tested<EnvironmentModel> tree;
        tree->setSurroundings(run);
        CHECK_HAS(outlineOf(tree.model), "Files (3)\n  rank0/out.log\n  rank1/out.log\n  config.yaml\n");
    }

    void decimalsInNamesAreInTheOrderOfTheirValues() {
        std::vector<std::string> names{"lr0.3", "lr0.02", "lr0.003", "lr0.001"};
        std::ranges::sort(names, naturalLess);
        CHECK_EQUAL(join(names, " "), "lr0.001 lr0.003 lr0.02 lr0.3");
        QVERIFY(naturalLess("v0.9", "v0.10"));
    }

    void allocationsUnfoldIntoTheirStacks() {
        const MemoryTrace trace{.frames = {Frame()}, .stacks = {{0, 0, 0}}};
        Tested<AllocationModel> tree;
        tree->setSites(trace, {{.holder = {.bytes = 2048, .count = 2}}});
        CHECK_EQUAL(tree->index(0, 1, {}).data().toString().toStdString(), "2");
        CHECK_EQUAL(tree->rowCount(tree->index(0, 0, {})), 3);
    }

    void namesakesAreToldApartByTheirFolders() {
        Tested<RunListModel> list;
        const auto facts = std::make_shared<RowFacts>();
        const std::vector<RunRow> rows{{{.name = "run", .path = "/a/x/run"}, facts},
                                       {{.name = "run", .path = "/b/x/run"}, facts},
                                       {{.name = "other"}, facts}};
        list->setRuns(std::make_shared<RunTable>(rows, 0), {0, 1, 2});
        QVERIFY(list->index(1).data().toString().endsWith(" · b"));
        QVERIFY(list->index(2).data().toString().startsWith("other"));
    }

    void launchesAreListedNewestFirst() {
        Tested<LaunchModel> list;
        list->setLaunches(
            {{.number = 1, .status = Status::Failed, .cause = "gpu-oom", .note = "too big"}, {.number = 2}}, 1);
        CHECK_EQUAL(outlineOf(list.model), "Launch 2, the latest\nLaunch 1\n");
        QVERIFY(list->index(1, 0, {}).data(Qt::FontRole).value<QFont>().bold());
        CHECK_EQUAL(list->index(1, 1, {}).data().toString().toStdString(), "failed · gpu-oom");
        CHECK_EQUAL(list->index(1, 3, {}).data().toString().toStdString(), "too big");
    }

    void theLateRankComesFirstFoldedOrNotAndHasItsOwnStack() {
        Sandbox box;
        const RunPtr run =
            box.library().open(sourcePath("tests/data/ranks/stop-blocked-6-ranks-py-spy-all/input"), Task()).run;
        const RankReport report = ranksOf(*run, Task());
        Tested<RankModel> ranks;
        for (const bool folded : {true, false}) {
            ranks->setReport(report, folded);
            const std::string outline = outlineOf(ranks.model);
            for (const char* other : {"0\n", "1\n", "2\n", "3\n", "4\n"})
                QVERIFY(outline.find("5\n") < outline.find(other) && contains(outline, other));
        }
        Tested<StackModel> stacks;
        stacks->setReport(report);
        CHECK_HAS(outlineOf(stacks.model, stacks->index(0, 0, {})), "train.py:44 in load_batch");
    }

    void choicesReplaceEachOther() {
        Tested<ChoiceModel> list;
        list->setChoices({{.text = "Open"}, {.text = "Compare"}, {.text = "Export"}});
        list->setChoices({{.text = "Compare", .hint = "Ctrl+D"}});
        CHECK_EQUAL(outlineOf(list.model), "Compare\n");
        CHECK_EQUAL(list->index(0).data(Qt::AccessibleDescriptionRole).toString().toStdString(), "Ctrl+D");
    }

    void aViewFiltersAndCopies() {
        auto* model = new EnvironmentModel;
        TreeView view("Environment", model);
        const QAbstractItemModelTester tester(view.model());
        model->setSettings(*diagnosed("batch_size: 16\nseed: 7\n" + steps(1, 3)));
        view.setFilter("SEED");
        CHECK_EQUAL(outlineOf(*view.model()), "Settings (2)\n  seed\n");
        view.setFilter("settings");
        CHECK_EQUAL(outlineOf(*view.model()), "Settings (2)\n  batch_size\n  seed\n");
        view.setFilter("");
        QVERIFY(view.isExpanded(rowNamed(*view.model(), "Settings (2)")));
        view.setCurrentIndex(rowNamed(*view.model(), "seed"));
        view.actions().front()->trigger();
        CHECK_EQUAL(QApplication::clipboard()->text().toStdString(), "seed\t7\ttrain.log:2");
    }
};

QTEST_MAIN(ModelsTest)
#include "tst_models.moc"
