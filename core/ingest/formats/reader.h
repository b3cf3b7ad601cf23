#pragma once

#include "core/ingest/console/styles.h"
#include "core/io/fact_writer.h"
#include "core/io/json.h"

namespace runsleuth {

/// What a format is recognised by.
struct FileHead {
    std::string_view path;  ///< Within the run, without any suffix of compression.
    std::string_view bytes; ///< The first 64 KiB; as UTF-8 where the file is text.
    bool isText = true;
    bool isWhole = false;

    [[nodiscard]] std::string extension() const;
};

struct ReadContext {
    FactWriter& out;
    const ConsoleStyles& styles;
    FileHead head;
    std::filesystem::path onDisk; ///< Empty for the member of an archive.
    std::string subRun;
};

/// Is given a file's bytes in pieces that may be cut anywhere. Throws Error where it can read no further.
class Reader {
public:
    virtual ~Reader() = default;
    virtual void feed(std::string_view bytes) = 0;
    /// Follows the last `feed`, for a reader that is still working on those bytes.
    virtual void catchUp() {}
    virtual void finish() = 0;
    /// Writes what it needs to go on after the bytes fed so far. False where it has to start again instead.
    virtual bool save(Json& /*state*/) const { return false; }
    virtual void restore(const Json& /*state*/) {}
    [[nodiscard]] virtual bool wantsMore() const { return true; }
};

struct Format {
    std::string_view name;
    bool binary = false;
    bool (*recognises)(const FileHead&) = nullptr;
    std::unique_ptr<Reader> (*open)(const ReadContext&) = nullptr;
};

template <typename Kind>
std::unique_ptr<Reader> openAs(const ReadContext& context) {
    return std::make_unique<Kind>(context);
}

/// For formats that can only be read as a whole.
class WholeFileReader : public Reader {
public:
    WholeFileReader(const ReadContext& context, std::size_t limit) : m_context(context), m_limit(limit) {}
    void feed(std::string_view bytes) final;
    void finish() final { read(m_bytes); }

protected:
    virtual void read(std::string_view bytes) = 0;
    [[nodiscard]] const ReadContext& context() const { return m_context; }
    [[nodiscard]] FactWriter& out() const { return m_context.out; }

private:
    ReadContext m_context;
    std::size_t m_limit;
    std::string m_bytes;
};

/// Marks a file that turned out to hold nothing about training.
void skipFile(FileFacts& facts, std::string why);

} // namespace runsleuth
