#pragma once

#include "tests/support/check.h"

namespace runsleuth::test {

/// A failed run with private values in every place that a brief or an agent's tool draws on.
struct PlantedRun {
    Texts files;
    std::vector<std::string> secrets;
};

inline PlantedRun plantedRun() {
    // Put together here, so that no scanner takes this file for a leak.
    const std::string body = "AbCdEfGhIjKlMnOpQrStUvWxYz01234567";
    const std::string keyLine = "ThisLineOfTheKeyReadsLikeWordsWithErrorAndMoreWordsAfterIt";
    const std::string key =
        std::string("-----BEGIN RSA PRIVATE") + " KEY-----\n" + keyLine + "\n-----END RSA PRIVATE KEY-----\n";
    const std::string log = "+ python train.py --lr 0.1 --password opensesame\nhostname: node-17.lab.internal\n" + key +
                            steps(1, 30) + "WARNING: retrying https://ann:hunter2pass@example.org/x\n" +
                            "export PROJECT_CODE=bluefalcon\n" + std::string(270, 'x') + " hf_" + body + " " +
                            std::string(400, 'y') + "\n" +
                            traceback("QuuxError: /home/annlee/data refused plainword from 10.20.30.40");
    return {.files = {{"train.log", log},
                      {"node-17.lab.internal.log", "mail to ann.lee@example.org\nwaiting\n"},
                      {"config.yaml", "lr: 0.1\napi_key: plainword\ncustomer: acmecorp\n"},
                      {"metrics.csv", "step,plainword/loss\n1,2\n2,1\n"},
                      {".env", "DB_NAME=topsecretdb\n"}},
            .secrets = {body.substr(0, 8), keyLine.substr(0, 20), "opensesame", "node-17", "hunter2pass", "bluefalcon",
                        "annlee", "ann.lee", "plainword", "10.20.30.40", "acmecorp", "topsecretdb"}};
}

inline void writeRun(const Sandbox& box, const std::string& folder, const Texts& files) {
    for (const auto& [name, text] : files)
        box.write((std::filesystem::path(folder) / name).string(), text);
}

} // namespace runsleuth::test
