#include "core/ingest/formats/skip_list.h"

#include "core/base/paths.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/io/credential_files.h"

namespace runsleuth {

std::string_view reasonToSkipFile(std::string_view path) {
    const std::string name = lower(baseName(path));
    const std::string_view extension = contains(name, ".") ? afterLast(name, '.') : "";
    if (contains(path, "/metrics/") && contains(path, "mlruns/"))
        return {};
    if (isNamedLikeCredentials(path))
        return skippedAsCredentials;
    if (isOneOf(extension, {"pt",    "pth",   "ckpt",   "safetensors", "bin",      "h5",      "hdf5",
                            "keras", "onnx",  "gguf",   "pb",          "distcp",   "msgpack", "nemo",
                            "model", "index", "engine", "tflite",      "pdparams", "weights"}) ||
        containsAny(name, {".pth.tar", ".data-0000"}))
        return "a checkpoint";
    if (isOneOf(extension, {"jpg",       "jpeg", "png", "gif", "bmp", "webp", "tif", "tiff",    "svg",   "wav",
                            "flac",      "mp3",  "ogg", "mp4", "avi", "npy",  "npz", "parquet", "arrow", "tfrecord",
                            "tfrecords", "mdb",  "idx", "nii", "dcm", "ark",  "ply", "pdf",     "mat",   "xml"}) ||
        name.ends_with(".nii.gz") || contains(name, "-ubyte"))
        return "data or media";
    if (isOneOf(extension, {"py", "pyc", "c", "cc", "cpp", "h", "cu", "so", "js", "html", "css", "patch", "diff", "rst",
                            "tex", "lock", "whl"}) ||
        startsWithAny(name, {"readme", "license", "changelog", "contributing", "dockerfile", "makefile", ".git",
                             "pyproject.", "._"}))
        return "source code or documentation";
    if (isOneOf(name, {"tokenizer.json", "vocab.json", "vocab.txt", "merges.txt", "special_tokens_map.json",
                       "added_tokens.json", "tokenizer_config.json"}))
        return "a tokenizer";
    if (isOneOf(name, {"debug.log", "debug-internal.log", "debug-core.log", "wandb-summary.json"}) &&
        containsAny(path, {"wandb", "logs/debug"}) && !path.ends_with("logs/debug.log"))
        return "the tracker's own records";
    if (extension == "runsleuth" || endsWithAny(name, {".db-wal", ".db-shm", ".db-journal", ".swp", ".ds_store"}))
        return "not part of a run";
    return {};
}

std::string_view reasonToSkipFolder(std::string_view name) {
    if (isOneOf(name,
                {".git", ".hg", "__pycache__", "site-packages", "node_modules", ".venv", "venv", ".ipynb_checkpoints",
                 ".cache", ".idea", ".vscode", ".mypy_cache", "__MACOSX", "conda-meta", ".github"}))
        return "source code or tools";
    if (isNamedLikeCredentials(std::string(name) + "/"))
        return skippedAsCredentials;
    return name == ".trash" ? "deleted runs" : "";
}

bool isTrackerChatter(std::string_view path, std::string_view head) {
    // W&B captures no console until `init` has returned, so this file alone says why that failed.
    return path.ends_with("logs/debug.log") && containsAny(head, {"[wandb_setup.py:", "[wandb_init.py:"}) &&
           !contains(head, "error in wandb.init()");
}

bool isOwnOutput(std::string_view head) {
    const std::string_view start = head.substr(0, 300);
    return start.starts_with("runsleuth diagnosis of ") ||
           containsAny(start, {"<!-- runsleuth report", R"("generator": "runsleuth)"}) ||
           (start.starts_with("SQLite format 3") && start.size() > 72 && start.substr(68, 4) == "RSLH");
}

} // namespace runsleuth
