#include "core/platform/files.h"
#include "planted.h"
#include "stand_in.h"

namespace {

using nlohmann::json;

constexpr const char* key = "not-a-real-key-for-the-stand-in";

json answerWith(const json& evidence, const json& fixes) {
    return {{"cause", "gpu-oom"}, {"summary", "The batch is too large."}, {"evidence", evidence}, {"fixes", fixes}};
}

std::string goodAnswer() {
    return answerWith(json::array({{{"file", "train.log"}, {"line", 4}, {"text", "loading shard seven"}}}),
                      json::array({{{"title", "Halve the batch"}, {"how", "Set `batch_size=32`."}}}))
        .dump();
}

Texts failedRun() {
    return {
        {"config.yaml", "batch_size: 64\ngradient_checkpointing: true\nbf16: false\nper_device_train_batch_size: 64\n"},
        {"requirements.txt", "torch==2.3.1\ntransformers==4.44.2\n"},
        {"train.log",
         steps(1, 3) + "loading shard seven\nreading /home/annlee/data/part.bin now\n" + traceback(oomError())}};
}

} // namespace

class AskTest : public QObject {
    Q_OBJECT

    Output askServer(const StandIn& server, std::vector<std::string> more = {}) {
        more.insert(more.begin(), {"ask", "bad", "--url", server.url(), "--model", "tiny"});
        return m_box->run(more);
    }
    json opinionFor(const std::string& answer) {
        m_box->write("answer.txt", answer);
        return m_box->run({"ask", "bad", "--via", "cat answer.txt", "--json"}).json()["opinion"];
    }
    json stored(const std::string& run = "bad") { return m_box->run({"diagnose", run, "--json"}).json(); }

    std::unique_ptr<Sandbox> m_box;

private Q_SLOTS:
    void init() {
        m_box = std::make_unique<Sandbox>();
        writeRun(*m_box, "bad", failedRun());
    }

    void aServerGetsTheBriefTheSchemaAndTheKey() {
        const StandIn server({StandIn::saying(goodAnswer())});
        m_box->environment["RUNSLEUTH_API_KEY"] = key;
        const json before = stored();
        const json document = askServer(server, {"--json"}).json();
        CHECK_HAS(server.requests().at(0), "POST /v1/chat/completions ");
        CHECK_HAS(server.requests().at(0), std::string("Authorization: Bearer ") + key);
        CHECK_EQUAL(server.bodyOf(0)["messages"][1]["content"], m_box->run({"brief", "bad"}).out);
        CHECK_EQUAL(server.bodyOf(0)["response_format"]["type"], "json_schema");
        CHECK_EQUAL(document["opinion"]["model"], "tiny");
        CHECK_EQUAL(document["opinion"]["evidence"][0]["checked"], true);
        CHECK_EQUAL(document["opinion"]["fixes"][0]["doubts"], json::array());
        CHECK_EQUAL(document["diagnoses"], before["diagnoses"]);
        CHECK_EQUAL(stored(), document);
        for (const auto& file : std::filesystem::recursive_directory_iterator(m_box->path()))
            CHECK_LACKS(file.is_regular_file() ? readWholeFile(file) : "", key);
    }

    void nothingIsSentUnlessTheUserSaysWhere() {
        const StandIn server({StandIn::saying(goodAnswer())});
        m_box->write("bad/.env", "RUNSLEUTH_URL=" + server.url() + "\n");
        m_box->environment["OPENAI_BASE_URL"] = server.url();
        for (const std::vector<std::string>& wrong : std::vector<std::vector<std::string>>{
                 {"ask", "bad"},
                 {"ask", "bad", "--model", "tiny"},
                 {"ask", "bad", "--url", server.url()},
                 {"ask", "bad", "--url", server.url(), "--model", "tiny", "--via", "true"},
                 {"ask", "bad", "--url", "file://" + m_box->path("bad/train.log"), "--model", "tiny"},
                 {"ask", "bad", "--url", replaceAll(server.url(), "//", "//ann:pw@"), "--model", "tiny"}})
            CHECK_EQUAL(m_box->run(wrong).status, 2);
        m_box->environment["RUNSLEUTH_API_KEY"] = "a\r\nX-More: b";
        CHECK_HAS(askServer(server).err, "line break");
        CHECK_EQUAL(server.requests().size(), 0U);
    }

    void neitherARedirectNorTheEnvironmentsProxyGetsAnything() {
        const StandIn other({StandIn::saying(goodAnswer())});
        const StandIn server({{.status = 307, .headers = "Location: " + other.url() + "/v1\r\n"}});
        for (const char* name : {"http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"})
            m_box->environment[name] = other.url();
        m_box->environment["OPENAI_API_KEY"] = key;
        CHECK_HAS(askServer(server).err, "redirects to " + other.url());
        CHECK_LACKS(server.requests().at(0), "Authorization");
        CHECK_EQUAL(other.requests().size(), 0U);

        CHECK_EQUAL(askServer(server, {"--proxy", other.url()}).status, 0);
        CHECK_HAS(other.requests().at(0), "POST " + server.url() + "/v1/chat/completions");
    }

    void eachFaultHasAMessageOfItsOwn() {
        const auto error = [](int status, const std::string& message, const std::string& headers = {}) {
            return StandIn::Reply{status, json{{"error", {{"message", message}}}}.dump(), headers};
        };
        m_box->environment["RUNSLEUTH_API_KEY"] = key;
        for (const auto& [reply, message] : std::vector<std::pair<StandIn::Reply, std::string>>{
                 {error(401, std::string("wrong key ") + key), "refused the key in RUNSLEUTH_API_KEY"},
                 {error(429, "slow down", "Retry-After: 30\r\n"),
                  "rate limit or your quota is reached. Ask again in 30 seconds"},
                 {error(400, "the request exceeds the available context size"), "context is too small"},
                 {error(400, "This model's maximum context length is 2048 tokens"), "context is too small"},
                 {StandIn::saying(goodAnswer().substr(0, 20), "length"), "was cut off"},
                 {error(404, "model not found"), "no such model"},
                 {error(500, "\x1b[2Jbroken"), R"(HTTP 500: \x1b[2Jbroken)"},
                 {error(200, "overloaded"), "overloaded"},
                 {{.body = "<html>Sign in</html>"}, "no chat completion"},
                 {{.body = R"({"choices": 3})"}, "answer is empty"},
                 {{.body = std::string(5'000'000, ' ')}, "far too long"},
                 {StandIn::saying("I think it is memory."), "malformed"},
                 {StandIn::saying(std::string(100'000, '{')), "malformed"},
                 {StandIn::saying(answerWith(json::array(), "all of them").dump()), "`fixes` is no list"},
                 {{.status = 0}, "timed out"}}) {
            const StandIn server({reply});
            const Output output = askServer(server, {"--json", "--timeout", reply.status == 0 ? "1" : "200"});
            CHECK_HAS(output.err, message);
            CHECK_LACKS(output.err, key);
            CHECK_EQUAL(output.status, 1);
            CHECK_EQUAL(output.out, "");
        }
        CHECK_HAS(m_box->run({"ask", "bad", "--via", "echo no GPU >&2; exit 7"}).err, "status 7: no GPU");
        CHECK_EQUAL(stored()["opinion"], json());
    }

    void aServerThatTakesNoSchemaIsAskedWithout() {
        const StandIn server({{.status = 400, .body = "unknown field response_format"}, StandIn::saying(goodAnswer())});
        CHECK_HAS(askServer(server).out, "1. Halve the batch");
        QVERIFY(!server.bodyOf(1).contains("response_format"));
    }

    void cancellingEndsTheRequestOrTheWholePipeline() {
        const StandIn server(std::vector<StandIn::Reply>{{.status = 0}});
        const std::string expected = "130 runsleuth: cancelled; no opinion is stored\n";
        const auto interrupted = [](QProcess& process) {
            process.terminate();
            process.waitForFinished(200'000);
            return std::to_string(process.exitCode()) + " " + process.readAllStandardError().toStdString();
        };
        auto process = m_box->start({"ask", "bad", "--url", server.url(), "--model", "tiny"});
        QTRY_VERIFY_WITH_TIMEOUT(!server.requests().empty(), 200'000);
        CHECK_EQUAL(interrupted(*process), expected);

        process = m_box->start(
            {"ask", "bad", "--via", R"(sh -c 'trap "touch ended" TERM; touch began; sleep 300 & wait' | cat)"});
        QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(m_box->path("began")), 200'000);
        CHECK_EQUAL(interrupted(*process), expected);
        QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(m_box->path("ended")), 200'000);
    }

    void noPlantedSecretIsInARequest() {
        const PlantedRun planted = plantedRun();
        writeRun(*m_box, "private", planted.files);
        const StandIn server({StandIn::saying(goodAnswer())});
        m_box->run({"ask", "private", "--url", server.url(), "--model", "tiny"});
        m_box->run({"ask", "private", "--via", "cat > question.txt"});
        for (const std::string& sent : {server.requests().at(0), readWholeFile(m_box->path("question.txt"))}) {
            CHECK_HAS(sent, "QuuxError");
            for (const std::string& secret : planted.secrets)
                CHECK_LACKS(sent, secret);
        }
    }

    void theLastObjectInOtherTextIsTheAnswer() {
        const json opinion = opinionFor("<think>{ maybe " + json{{"cause", "disk-full"}, {"summary", "}"}}.dump() +
                                        "</think> ```json" + goodAnswer() + "``` {}");
        CHECK_EQUAL(opinion["cause"], "gpu-oom");
        CHECK_EQUAL(opinion["model"], "cat");
        const json loose = opinionFor(R"({"cause": "Cosmic rays", "summary": "Bad luck.",})");
        CHECK_EQUAL(loose["cause"], "unknown");
        CHECK_EQUAL(loose["summary"], "Cosmic rays: Bad luck.");
    }

    void quotedLinesAreLookedUp() {
        const std::vector<std::tuple<std::string, int, std::string, std::string>> rows{
            {"train.log", 4, "4| loading  shard seven", ""},
            {"./train.log", 5, "loading shard seven", ""},
            {"train.log", 5, "reading /home/<user-1>/data/…now", ""},
            {"train.log", 4, "loading shard seven\nreading /home/", ""},
            {"config.yaml", 1, "batch_size: 64", ""},
            {"config.yaml", 1, "batch_size = 64", ""},
            {"config.yaml", 1, "batch_size: 512", "no such line"},
            {"train.log", 4, "loading shard eight", "no such line"},
            {"train.log", 4, "a", "no such line"},
            {"train.log", 4, "<user-1>", "quotes no text"},
            {"train.log", 900, "loading shard seven", "but at train.log:4"},
            {"other.log", 1, "Segmentation fault", "no such file"}};
        json evidence = json::array();
        for (const auto& [file, line, text, doubt] : rows)
            evidence.push_back({{"file", file}, {"line", line}, {"text", text}});
        const json checked = opinionFor(answerWith(evidence, json::array()).dump())["evidence"];
        for (std::size_t i = 0; i < rows.size(); ++i) {
            QVERIFY2(checked[i]["checked"] == std::get<3>(rows[i]).empty(), checked[i].dump().c_str());
            CHECK_HAS(checked[i].dump(), std::get<3>(rows[i]));
        }
        CHECK_EQUAL(checked[1]["line"], 4);
    }

    void fixesAreDoubted_data() {
        QTest::addColumn<QString>("doubt");
        for (const auto& [how, doubt] : Texts{
                 {"Set `turbo_memory_mode=true`.", "turbo_memory_mode: no such setting"},
                 {"Pass --magic-offload 3 to the script.", "--magic-offload: no such setting"},
                 {"Set quantum_cache to false.", "quantum_cache: no such setting"},
                 {"Use the `warp_drive` option.", "warp_drive: no such setting"},
                 {"Write `torch.cat(parts, quux=1)`.", ""},
                 {"Set `CUDA_LAUNCH_BLOCKING=1`, and install torch==2.4.0+cu121.", ""},
                 {"Set `include_num_input_tokens_seen=False`.", ""},
                 {"export NCCL_MAGIC_FIX=1", "NCCL_MAGIC_FIX: no such setting"},
                 {"Set `cutoff_len: 2048`.", "has one, but does not show in the run"},
                 {"Set `gradient_checkpointing=True`.",
                  "in use already: gradient_checkpointing is true in config.yaml:2"},
                 {"Enable gradient checkpointing.", "in use already"},
                 {"Reduce batch_size to 64.", "in use already"},
                 {"pip install transformers==4.44.2", "in use already: the run has transformers 4.44.2"},
                 {"pip install transformers==4.44.77", "transformers==4.44.77: no such release"},
                 {"Upgrade PyTorch to 9.1.", "PyTorch 9.1: no such release"},
                 {"pip install quuxlib==1.2.3", "could not be checked"},
                 {"Go from `batch_size=64` to `batch_size=16`, and set `gradient_accumulation_steps=4`.", ""},
                 {"Keep gradient_checkpointing=true, and enable bf16.", ""},
                 {"export PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True", ""},
                 {"Run `pip install --upgrade --no-deps transformers==4.45.2`, then `sbatch --mem-per-gpu=80G job.sh`.",
                  ""},
                 {"You have transformers 4.44.2. Write `input_ids = input_ids.to(device)`; the loss was 2.5.", ""}})
            QTest::newRow(how.c_str()) << QString::fromStdString(doubt);
    }
    void fixesAreDoubted() {
        QFETCH(const QString, doubt);
        const json fixes = json::array({{{"title", "A fix"}, {"how", QTest::currentDataTag()}}});
        const json doubts = opinionFor(answerWith(json::array(), fixes).dump())["fixes"][0]["doubts"];
        QVERIFY2(doubts.size() == (doubt.isEmpty() ? 0U : 1U), doubts.dump().c_str());
        CHECK_HAS(doubts.dump(), doubt.toStdString());
    }

    void itGoesIntoAReportAsPlainText() {
        const std::string markup = "<script>x</script> ![a](http://example.org/a.png) for /home/annlee/";
        opinionFor(
            answerWith(json::array(), json::array({{{"title", "Try this"}, {"how", markup + " with `warp_drive=1`"}}}))
                .dump());
        for (const char* format : {"md", "html", "json"}) {
            const std::string report = m_box->run({"report", "bad", "--format", format}).out;
            CHECK_HAS(report, "The batch is too large.");
            CHECK_HAS(report, "no such setting");
            CHECK_LACKS(report, "annlee");
            CHECK_LACKS(m_box->run({"report", "bad", "--format", format, "--without", "opinion"}).out, "Try this");
        }
        CHECK_LACKS(m_box->run({"report", "bad", "--format", "html"}).out, "<script>");
        CHECK_LACKS(m_box->run({"report", "bad"}).out, "![a](");
        CHECK_LACKS(m_box->run({"brief", "bad"}).out, "Try this");
    }

    void itStaysWithItsLaunchAndTravelsInAnExport() {
        opinionFor(goodAnswer());
        m_box->write("bad/train.log", "starting anew\n" + steps(1, 30) + "Training complete\n");
        CHECK_EQUAL(stored()["opinion"], json());
        CHECK_EQUAL(stored("bad@1")["opinion"]["summary"], "The batch is too large.");
        m_box->run({"export", "bad", "-o", "sent.runsleuth"});
        m_box->run({"forget", "bad"});
        CHECK_EQUAL(m_box->run({"import", "sent.runsleuth"}).status, 0);
        CHECK_EQUAL(stored("bad@1")["opinion"]["fixes"][0]["title"], "Halve the batch");
    }

    void aFixThatWorkedReturnsOffline() {
        const std::string id = opinionFor(goodAnswer())["fixes"][0]["id"];
        CHECK_HAS(m_box->run({"annotate", "bad", "--worked", "1"}).out, "Halve the batch");
        writeRun(*m_box, "again", failedRun());
        m_box->append("again/train.log", "\n");
        const json again = stored("again");
        CHECK_EQUAL(again["opinion"], json());
        CHECK_EQUAL(again["diagnoses"][0]["fixes"][0]["id"], id);
        CHECK_EQUAL(again["diagnoses"][0]["fixes"][0]["proof"], "worked-here");

        m_box->run({"annotate", "bad", "--did-not-help", id});
        CHECK_HAS(opinionFor(goodAnswer())["fixes"][0]["doubts"].dump(), "did not help");
    }
};

QTEST_GUILESS_MAIN(AskTest)
#include "tst_ask.moc"
